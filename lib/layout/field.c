#include "layout/field.h"

#include "layout/target.h"
#include <snug/align.h>

/* The alignments that a member's declaration and surroundings ask for, in bits; 0 for none. */
struct request {
    uint64_t type;
    uint64_t own;
    uint64_t pack;
    bool packed;
};

static uint64_t capped(uint64_t align, uint64_t pack)
{
    return pack ? smaller(align, pack) : align;
}

static struct field gnu_member(struct request asked, const struct shape *shape)
{
    uint64_t align = capped(larger(asked.packed ? 8 : asked.type, asked.own), asked.pack);
    return (struct field){.bits = 8 * shape->size, .align = align, .record_align = align};
}

/* Neither `packed` nor #pragma pack affects a zero-width bit-field. */
static struct field gnu_break(const snug_target *target, struct request asked)
{
    bool is_gcc = target->rules == SNUG_RULES_GCC;
    uint64_t align = larger(target->bit_fields_ignore_type ? 8 : asked.type, asked.own);
    if (is_gcc)
        align = capped(align, 8 * (uint64_t)target->pack);
    bool aligns_record =
        target->unnamed_bit_fields_align || (is_gcc && target->bit_fields_ignore_type);
    return (struct field){.align = align, .record_align = aligns_record ? align : 0};
}

/* Any #pragma pack, however large, lets bit-fields leave their unit, and overrides `packed` in
 * what they do to the record's alignment. */
static struct field gnu_bit_field(const snug_target *target, struct request asked,
                                  const snug_member *member, const struct shape *shape)
{
    bool typed = !target->bit_fields_ignore_type;
    uint64_t type_align = typed && (asked.pack || !asked.packed) ? asked.type : 1;
    struct field field = {
        .bits = member->width,
        .align = larger(capped(asked.own, asked.pack), 1),
        .record_align = capped(larger(type_align, asked.own), asked.pack),
    };
    if (typed && !asked.pack && !asked.packed) {
        field.unit = 8 * shape->size;
        field.unit_align = asked.type;
    }
    return field;
}

static struct field clang_bit_field(struct field field, struct request asked)
{
    field.kind = FIELD_CLANG_BITS;
    if (asked.pack && asked.own > asked.pack)
        field.align = 1;
    if (field.unit_align)
        field.unit_align = larger(field.unit_align, asked.own);
    return field;
}

static struct field gcc_bit_field(struct field field, struct request asked,
                                  const snug_target *target, const snug_type *record)
{
    field.kind = FIELD_GCC_BITS;
    uint64_t window = 8 * larger(target->max_align, record->align);
    if (field.unit_align > window)
        field.window = window;

    snug_scalar integer = snug_target_integer(target, field.bits / 8);
    uint64_t integer_at = smaller(field.bits, 8 * (uint64_t)target->max_align);
    if (field.bits % 8 || !integer.size || (asked.packed && integer_at > 8))
        return field;
    uint64_t align = asked.own ? larger(integer_at, asked.own) : 8 * (uint64_t)integer.align;
    align = capped(align, asked.pack);
    /* It matters only where an attribute has changed an alignment. */
    if (align > field.record_align || field.unit_align > field.unit) {
        field.integer_at = integer_at;
        field.integer_align = align;
        field.integer_record_align = larger(align, field.record_align);
    }
    return field;
}

static struct field gnu_field(const snug_target *target, const snug_type *record,
                              const snug_member *member, const struct shape *shape)
{
    struct request asked = {
        .type = 8 * shape->align,
        .own = 8 * member->align,
        .pack = 8 * (uint64_t)(record->pack ? record->pack : target->pack),
        .packed = record->packed || member->packed,
    };
    if (!member_is_bit_field(member))
        return gnu_member(asked, shape);
    if (member->width == 0)
        return gnu_break(target, asked);

    bool is_gcc = target->rules == SNUG_RULES_GCC;
    struct field field = gnu_bit_field(target, asked, member, shape);
    field = is_gcc ? gcc_bit_field(field, asked, target, record) : clang_bit_field(field, asked);
    if (!member_is_named(member) && !target->unnamed_bit_fields_align &&
        !(is_gcc && target->bit_fields_ignore_type))
        field.record_align = field.integer_record_align = 0;
    return field;
}

uint64_t snug_field_firm_align(const snug_member *member, const struct shape *shape)
{
    return larger(larger(member->align, shape->firm_align),
                  shape->has_own_align ? shape->align : 0);
}

static struct field microsoft_field(const snug_target *target, const snug_type *record,
                                    const snug_member *member, const struct shape *shape)
{
    /* A #pragma pack above the size of a pointer is ignored. */
    uint64_t pack = record->pack;
    if (!pack || pack > target->scalars[SNUG_TYPE_POINTER].size)
        pack = target->pack;
    if (record->packed || member->packed)
        pack = 1;
    uint64_t align =
        8 * larger(capped(shape->plain_align, pack), snug_field_firm_align(member, shape));

    struct field field = {.bits = 8 * shape->size, .align = align, .record_align = align};
    if (member_is_bit_field(member)) {
        field.kind = member->width ? FIELD_MICROSOFT_BITS : FIELD_MICROSOFT_BREAK;
        field.unit = field.bits;
        field.bits = member->width;
        if (target->rules == SNUG_RULES_MICROSOFT)
            field.record_align = capped(align, 8 * pack);
    }
    return field;
}

struct field snug_field_of(const snug_target *target, const snug_type *record,
                           const snug_member *member, const struct shape *shape)
{
    return target_is_microsoft(target) ? microsoft_field(target, record, member, shape)
                                       : gnu_field(target, record, member, shape);
}

struct cursor snug_cursor_start(const snug_type *record)
{
    return (struct cursor){.align = 8 * larger(record->align, 1)};
}

static uint64_t occupy(struct cursor *cursor, uint64_t start, uint64_t bits, uint64_t record_align)
{
    *cursor = (struct cursor){.end = start + bits, .align = larger(cursor->align, record_align)};
    return start;
}

static uint64_t place_gcc_bits(struct cursor *cursor, const struct field *field)
{
    uint64_t end = cursor->end;
    if (field->integer_at && SNUG_IS_ALIGNED(field->integer_at, end))
        return occupy(cursor, SNUG_ALIGN_UP(field->integer_align, end), field->bits,
                      field->integer_record_align);

    uint64_t start = SNUG_ALIGN_UP(field->align, end);
    uint64_t step = field->unit_align;
    if (step && (start & (step - 1)) + field->bits > SNUG_ALIGN_DOWN(step, field->unit)) {
        uint64_t base = 0;
        if (field->window)
            base = field->align < field->window ? SNUG_ALIGN_DOWN(field->window, end) : start;
        start = base + SNUG_ALIGN_UP(step, start - base);
    }
    return occupy(cursor, start, field->bits, field->record_align);
}

static uint64_t place_clang_bits(struct cursor *cursor, const struct field *field)
{
    uint64_t step = field->unit_align;
    bool leaves_unit = step && (cursor->end & (step - 1)) + field->bits > field->unit;
    uint64_t align = leaves_unit ? step : field->align;
    return occupy(cursor, SNUG_ALIGN_UP(align, cursor->end), field->bits, field->record_align);
}

/* Neighbours share a unit only if their types have the same size, and the unit is taken whole. */
bool snug_cursor_opens_unit(const struct cursor *cursor, const struct field *field)
{
    if (field->kind == FIELD_MICROSOFT_BREAK)
        return cursor->unit;
    return field->kind == FIELD_MICROSOFT_BITS &&
           (cursor->unit != field->unit || cursor->room < field->bits);
}

static uint64_t place_microsoft_bits(struct cursor *cursor, const struct field *field)
{
    if (snug_cursor_opens_unit(cursor, field)) {
        occupy(cursor, SNUG_ALIGN_UP(field->align, cursor->end), field->unit, field->record_align);
        cursor->unit = cursor->room = field->unit;
    }
    uint64_t start = cursor->end - cursor->room;
    cursor->room -= field->bits;
    return start;
}

uint64_t snug_cursor_place(struct cursor *cursor, const struct field *field)
{
    if (field->kind == FIELD_GCC_BITS)
        return place_gcc_bits(cursor, field);
    if (field->kind == FIELD_CLANG_BITS)
        return place_clang_bits(cursor, field);
    if (field->kind == FIELD_MICROSOFT_BITS)
        return place_microsoft_bits(cursor, field);
    if (field->kind == FIELD_MICROSOFT_BREAK && !cursor->unit)
        return cursor->end;
    return occupy(cursor, SNUG_ALIGN_UP(field->align, cursor->end), field->bits,
                  field->record_align);
}

uint64_t snug_cursor_overlay(struct cursor *cursor, const struct field *field)
{
    struct cursor alone = {.align = cursor->align, .unit = cursor->unit};
    snug_cursor_place(&alone, field);
    /* Under the Microsoft rules a union takes a bit-field's size but not its alignment. */
    if (field->kind == FIELD_MICROSOFT_BITS || field->kind == FIELD_MICROSOFT_BREAK)
        alone.align = cursor->align;
    if (field->kind == FIELD_MICROSOFT_BREAK && cursor->unit)
        alone.end = field->unit;
    alone.end = larger(alone.end, cursor->end);
    *cursor = alone;
    return 0;
}

uint64_t snug_cursor_size(const struct cursor *cursor)
{
    return SNUG_ALIGN_UP(cursor->align, cursor->end) / 8;
}
