#include "layout/shape.h"

#include "layout/coverage.h"
#include "layout/fault.h"
#include "layout/shape_cache.h"
#include "layout/target.h"
#include <inttypes.h>
#include <snug/align.h>

struct walk {
    const snug_target *target;
    uint64_t max_size;
    struct details *details;
    struct shape_cache shapes;
    snug_layout_error *error;
};

#define FAIL(walk, trail, fault, ...)                                                              \
    (snug_fault_set((walk)->error, SNUG_LAYOUT_##fault, trail, __VA_ARGS__), false)

static bool shape_of(struct walk *walk, const struct trail *outer, const snug_type *type,
                     struct shape *shape);

static bool check_align(struct walk *walk, const struct trail *at, const char *what, uint64_t align)
{
    if (align == 0 || (SNUG_IS_POWER_OF_TWO(align) && align <= SNUG_LAYOUT_MAX_ALIGN))
        return true;
    return FAIL(walk, at, BAD_ALIGN, "%s %" PRIu64 " is not a power of two up to %" PRIu64, what,
                align, SNUG_LAYOUT_MAX_ALIGN);
}

static bool too_large(struct walk *walk, const struct trail *at)
{
    return FAIL(walk, at, TOO_LARGE, "the size passes this target's limit of %" PRIu64 " bytes",
                walk->max_size);
}

static bool too_deep(struct walk *walk, const struct trail *at)
{
    return FAIL(walk, at, TOO_DEEP, "types nest more than %d deep", SNUG_LAYOUT_MAX_DEPTH);
}

static struct shape plain_shape(uint64_t size, uint64_t align)
{
    return (struct shape){.size = size, .align = align, .plain_align = align};
}

static bool scalar_shape(struct walk *walk, const struct trail *at, struct shape *shape)
{
    const snug_target *target = walk->target;
    snug_type_kind kind = at->type->kind;
    snug_scalar scalar;
    if (kind < SNUG_SCALAR_KINDS)
        scalar = target->scalars[kind];
    else if (kind == SNUG_TYPE_ENUM)
        scalar = snug_target_enum(target, at->type);
    else if (kind == SNUG_TYPE_INTPTR)
        scalar = snug_target_integer(target, target->scalars[SNUG_TYPE_POINTER].size);
    else
        scalar = snug_target_integer(target, 1U << (kind - SNUG_TYPE_INT8));
    if (!scalar.size)
        return FAIL(walk, at, BAD_TYPE, "this target has no such scalar type");

    *shape = plain_shape(scalar.size, scalar.align);
    shape->is_scalar = true;
    if (kind < SNUG_TYPE_FLOAT || kind > SNUG_TYPE_POINTER)
        shape->value_bits = 8U * scalar.size;
    if (kind == SNUG_TYPE_BOOL && !target_is_microsoft(target))
        shape->value_bits = 1;
    return true;
}

static bool opaque_shape(struct walk *walk, const struct trail *at, struct shape *shape)
{
    if (!at->type->align)
        return FAIL(walk, at, BAD_ALIGN, "an opaque type needs an alignment");
    *shape = plain_shape(at->type->size, at->type->align);
    return true;
}

/* These two turn the element's shape into the whole's. */

static bool make_array(struct walk *walk, const struct trail *at, struct shape *shape)
{
    const snug_target *target = walk->target;
    bool flexible = at->type->kind == SNUG_TYPE_FLEXIBLE;
    uint64_t count = flexible ? 0 : at->type->count;
    if (target->rules == SNUG_RULES_GCC && !SNUG_IS_ALIGNED(shape->align, shape->size))
        return FAIL(walk, at, BAD_ALIGN,
                    "elements of %" PRIu64 " bytes cannot all be aligned to %" PRIu64, shape->size,
                    shape->align);
    if (count && shape->size > walk->max_size / count)
        return too_large(walk, at);

    shape->size *= count;
    bool is_64_bit = target->scalars[SNUG_TYPE_POINTER].size == 8;
    if (!target_is_microsoft(target) || (target->rules == SNUG_RULES_CLANG_MICROSOFT && is_64_bit))
        shape->size = SNUG_ALIGN_UP(shape->align, shape->size);
    if (shape->array_align)
        shape->align = shape->array_align;
    shape->plain_align = shape->align;
    shape->array_align = 0;
    shape->is_scalar = false;
    shape->flexible = flexible;
    shape->open_ended = count == 0;
    shape->value_bits = 0;
    return true;
}

/* Clang pads a small type to a power of two. GCC realigns only those that already are one, and
 * not when they are records in an array. */
static void make_atomic(const snug_target *target, struct shape *shape)
{
    if (target->rules != SNUG_RULES_GCC) {
        *shape = (struct shape){.size = shape->size, .align = shape->align, .depth = shape->depth};
        if (shape->size <= target->max_atomic) {
            for (shape->align = 1; shape->align < shape->size;)
                shape->align *= 2;
            shape->size = shape->align;
        }
    } else if (SNUG_IS_POWER_OF_TWO(shape->size) && shape->size <= target->max_atomic) {
        shape->array_align = shape->is_scalar ? 0 : shape->align;
        shape->align = larger(shape->align, smaller(shape->size, target->max_align));
    }
    shape->plain_align = shape->align;
    shape->value_bits = 0;
}

static bool derived_shape(struct walk *walk, const struct trail *at, struct shape *shape)
{
    const snug_type *type = at->type;
    if (!shape_of(walk, at, type->element, shape))
        return false;
    shape->depth++;
    if (type->kind == SNUG_TYPE_TYPEDEF) {
        if (walk->target->rules == SNUG_RULES_MICROSOFT) {
            shape->align = shape->plain_align = larger(shape->align, type->align);
            shape->firm_align = larger(shape->firm_align, type->align);
        } else if (type->align) {
            shape->align = type->align;
            shape->array_align = 0;
            shape->has_own_align = true;
        }
        return true;
    }
    if (shape->flexible)
        return FAIL(walk, at, BAD_TYPE, "a flexible array cannot be an element");
    if (type->kind != SNUG_TYPE_ATOMIC)
        return make_array(walk, at, shape);
    make_atomic(walk->target, shape);
    return true;
}

static bool member_shape(struct walk *walk, const struct trail *at, struct shape *shape)
{
    const snug_member *member = at->member;
    const snug_type *record = at->type;
    if (!check_align(walk, at, "alignment", member->align) ||
        !shape_of(walk, at, member->type, shape))
        return false;
    if (shape->flexible && record->kind == SNUG_TYPE_STRUCT &&
        member != &record->members[record->member_count - 1])
        return FAIL(walk, at, BAD_TYPE, "a flexible array must be the last member");
    if (!member_is_bit_field(member))
        return true;
    if (!shape->value_bits)
        return FAIL(walk, at, BAD_BIT_FIELD, "a bit-field needs an integer or enum type");
    if (member->width > shape->value_bits)
        return FAIL(walk, at, BAD_BIT_FIELD, "%" PRIu32 " bits do not fit a type of %u",
                    member->width, shape->value_bits);
    if (!member->width && member_is_named(member))
        return FAIL(walk, at, BAD_BIT_FIELD, "a zero-width bit-field cannot have a name");
    return true;
}

static void absorb(struct shape *shape, const snug_member *member, const struct shape *inner)
{
    bool is_bit_field = member_is_bit_field(member);
    if (!is_bit_field)
        shape->firm_align = larger(shape->firm_align, snug_field_firm_align(member, inner));
    shape->unlike_integer |= inner->unlike_integer || inner->flexible ||
                             member->align >= (is_bit_field || member->packed ? 1 : inner->align);
    shape->depth = (unsigned)larger(shape->depth, inner->depth + 1);
}

/* The Microsoft rules give room to a record that needs none. */
static uint64_t least_size(const snug_target *target, const snug_type *record,
                           const struct shape *shape)
{
    if (target->rules == SNUG_RULES_CLANG_MICROSOFT)
        return shape->firm_align >= 4 ? shape->align : 4;
    for (size_t i = 0; record->kind == SNUG_TYPE_UNION && i < record->member_count; i++)
        if (!member_is_bit_field(&record->members[i]))
            return shape->align;
    return larger(shape->firm_align, 4);
}

static void finish_record(const snug_target *target, const snug_type *record,
                          const struct cursor *cursor, struct shape *shape)
{
    shape->size = snug_cursor_size(cursor);
    shape->align = larger(shape->align, cursor->align / 8);
    if (target_is_microsoft(target) && !shape->size)
        shape->size = least_size(target, record, shape);
    /* GCC aligns a record that it can hold as one integer no more than that integer. It shows on
     * i386, in a struct of one _Atomic long long. */
    snug_scalar wide = target->scalars[SNUG_TYPE_LONG_LONG];
    if (target->rules == SNUG_RULES_GCC && !shape->unlike_integer && shape->size == wide.size)
        shape->align = smaller(shape->align, wide.align);
    shape->plain_align = shape->align;
}

static bool record_shape(struct walk *walk, struct trail *at, struct shape *shape)
{
    const snug_type *record = at->type;
    if (!check_align(walk, at, "pack value", record->pack))
        return false;
    if (record->member_count && !record->members)
        return FAIL(walk, at, BAD_TYPE, "the record's members are missing");

    bool is_union = record->kind == SNUG_TYPE_UNION;
    struct details nested = {};
    struct details *details = at->outer ? &nested : walk->details;
    struct cursor cursor = snug_cursor_start(record);
    struct coverage covered = {};
    *shape = (struct shape){.firm_align = record->align};
    shape->unlike_integer = record->align != 0;
    shape->has_own_align = record->align && walk->target->rules != SNUG_RULES_MICROSOFT;

    for (size_t i = 0; i < record->member_count; i++) {
        const snug_member *member = at->member = &record->members[i];
        struct shape inner;
        if (!member_shape(walk, at, &inner))
            return false;
        struct field field = snug_field_of(walk->target, record, member, &inner);
        /* A packed Microsoft bit-field can raise the alignment without rounding the size to it. */
        if (!is_union && snug_cursor_opens_unit(&cursor, &field))
            shape->align = larger(shape->align, field.align / 8);
        uint64_t offset =
            is_union ? snug_cursor_overlay(&cursor, &field) : snug_cursor_place(&cursor, &field);
        if (snug_cursor_size(&cursor) > walk->max_size)
            return too_large(walk, at);

        absorb(shape, member, &inner);
        shape->open_ended = inner.open_ended || (is_union && shape->open_ended);
        coverage_add(&covered, offset, field.bits);
        details->open_ended = inner.open_ended ? details->open_ended + 1 : 0;
        if (details->places)
            details->places[i] = (snug_place){offset, field.bits, inner.align};
        if (details->fields)
            details->fields[i] = field;
    }
    at->member = nullptr;

    finish_record(walk->target, record, &cursor, shape);
    if (details->layout)
        *details->layout = coverage_layout(&covered, shape->size, shape->align);
    return true;
}

static bool is_record(const snug_type *type)
{
    return type->kind == SNUG_TYPE_STRUCT || type->kind == SNUG_TYPE_UNION;
}

static bool nested_record_shape(struct walk *walk, struct trail *at, struct shape *shape)
{
    const struct shape *known = snug_shape_cache_find(&walk->shapes, at->type);
    if (known) {
        *shape = *known;
        return at->depth + shape->depth <= SNUG_LAYOUT_MAX_DEPTH || too_deep(walk, at);
    }
    return record_shape(walk, at, shape) && (snug_shape_cache_add(&walk->shapes, at->type, shape) ||
                                             FAIL(walk, at, NO_MEMORY, "out of memory"));
}

static bool compound_shape(struct walk *walk, struct trail *at, struct shape *shape)
{
    for (const struct trail *outer = at->outer; outer; outer = outer->outer)
        if (outer->type == at->type)
            return FAIL(walk, at, CONTAINS_ITSELF, "the type contains itself");
    if (!check_align(walk, at, "alignment", at->type->align))
        return false;
    if (at->type->kind == SNUG_TYPE_OPAQUE)
        return opaque_shape(walk, at, shape);
    if (!is_record(at->type))
        return derived_shape(walk, at, shape);
    return at->outer ? nested_record_shape(walk, at, shape) : record_shape(walk, at, shape);
}

static bool shape_of(struct walk *walk, const struct trail *outer, const snug_type *type,
                     struct shape *shape)
{
    struct trail at = {.outer = outer, .type = type, .depth = outer ? outer->depth + 1 : 0};
    if (!type)
        return FAIL(walk, &at, BAD_TYPE, "the type is missing");
    if ((unsigned)type->kind > SNUG_TYPE_UNION)
        return FAIL(walk, &at, BAD_TYPE, "%u is not a kind of type", (unsigned)type->kind);
    if (at.depth > SNUG_LAYOUT_MAX_DEPTH)
        return too_deep(walk, &at);
    if (type->kind <= SNUG_TYPE_ENUM)
        return scalar_shape(walk, &at, shape);
    if (!compound_shape(walk, &at, shape))
        return false;
    shape->unlike_integer |= type->align || (shape->size && !SNUG_IS_POWER_OF_TWO(shape->size));
    return shape->size <= walk->max_size || too_large(walk, &at);
}

bool snug_shape_describe(const snug_target *target, const snug_type *type, struct details *details,
                         snug_layout_error *error)
{
    struct walk walk = {.target = target, .details = details, .error = error};
    if (!target || !snug_target_is_valid(target))
        return FAIL(&walk, nullptr, BAD_TARGET, "the target is %s", target ? "invalid" : "missing");
    walk.max_size = snug_target_max_size(target);

    struct shape shape;
    bool valid = shape_of(&walk, nullptr, type, &shape);
    snug_shape_cache_clear(&walk.shapes);
    if (valid && !is_record(type) && details->layout)
        *details->layout = (snug_layout){.size = shape.size, .align = shape.align};
    return valid;
}

bool snug_layout_of(const snug_target *target, const snug_type *type, snug_layout *layout,
                    snug_place *places, snug_layout_error *error)
{
    struct details details = {.layout = layout, .places = places};
    return snug_shape_describe(target, type, &details, error);
}
