#include "read/fit.h"

#include "common/text.h"
#include "read/cursor.h"
#include "read/model.h"
#include <snug/align.h>

enum { LARGEST_PACK = 16 };

struct fitter {
    unsigned round;
    Scratch *scratch;
};

static const snug_type *opaque(Scratch *scratch, uint64_t size, uint64_t align)
{
    return type_keep(scratch, (snug_type){.kind = SNUG_TYPE_OPAQUE, .size = size, .align = align});
}

static bool is_realigned(const snug_type *type)
{
    while (type && type->kind == SNUG_TYPE_ARRAY)
        type = type->element;
    return type && type->kind == SNUG_TYPE_TYPEDEF;
}

void fit_adopt_syntax(struct debug_record *read, Scratch *scratch)
{
    struct record *record = &read->record;
    const struct description *syntax = record->syntax;
    size_t count = record->base_count + syntax->field_count;
    struct member *members = SCRATCH_NEW(scratch, struct member, count);
    struct debug_member *described = SCRATCH_NEW(scratch, struct debug_member, count);
    for (size_t i = 0, next = 0; i < count; i++) {
        const snug_member *written =
            i < record->base_count ? nullptr : &syntax->type.members[i - record->base_count];
        if (written && written->bit_field && !*written->name) {
            g_autofree char *printed = cursor_print_member(syntax->fields[i - record->base_count]);
            members[i] = (struct member){.name = "",
                                         .declaration = text_keep_printable(scratch, printed),
                                         .place.bit_size = written->width,
                                         .is_bit_field = true};
            described[i] = (struct debug_member){*written, true};
            continue;
        }
        members[i] = record->members[next];
        described[i] = read->members[next++];
        snug_member *declared = &described[i].declared;
        if (!written)
            continue;
        declared->packed = written->packed;
        const snug_type *element =
            written->type->kind == SNUG_TYPE_FLEXIBLE ? written->type->element : written->type;
        if (is_realigned(element) && !read->has_alignments)
            declared->type = written->type;
        if ((written->bit_field && !syntax->has_unread_align) || !declared->align)
            declared->align = written->align;
        /* clang describes a bit-field that is as wide as its type as a plain member. */
        if (written->bit_field && !members[i].is_bit_field &&
            written->width == members[i].place.bit_size) {
            declared->width = written->width;
            described[i].lacks_offset = members[i].is_bit_field = true;
        }
    }
    read->is_ms_struct |= syntax->attributes.ms_struct;
    record->members = members;
    record->member_count = count;
    read->members = described;
}

/* All that comes before the fields is one block, in the first member; the other bases take no room
 * there. The virtual ones follow the fields. With `is_loose`, no member is aligned more strictly
 * than its offset allows. */
static snug_type describe(const struct debug_record *read, bool is_loose, Scratch *scratch)
{
    const struct record *record = &read->record;
    snug_member *members =
        SCRATCH_NEW(scratch, snug_member, record->member_count + record->base_count);
    size_t count = record->member_count;
    uint64_t head = 0;
    for (size_t i = 0; i < record->member_count; i++) {
        const struct member *member = &record->members[i];
        snug_place place = member->place;
        uint64_t bytes = place.bit_size / 8;
        if (i < record->base_count) {
            members[i].type = opaque(scratch, 0, 1);
            members[0].align = MAX(members[0].align, place.align);
            if (member->follows_fields)
                members[count++].type = opaque(scratch, bytes, place.align);
            else if (bytes)
                head = MAX(head, place.bit_offset / 8 + bytes);
            continue;
        }
        members[i] = read->members[i].declared;
        if (member->is_bit_field)
            continue;
        if (member->nested && bytes < member->nested->layout.size && member->nested->layout.size &&
            members[i].type->kind != SNUG_TYPE_ARRAY)
            members[i].type = opaque(scratch, bytes, place.align);
        uint64_t bound = place.bit_offset / 8 | record->layout.size | read->known_align;
        if (is_loose && bound)
            members[i].type = opaque(scratch, bytes, MIN(place.align, bound & -bound));
    }
    if (is_loose && record->base_count && record->base_count < record->member_count)
        head = MAX(head, record->members[record->base_count].place.bit_offset / 8);
    if (record->base_count)
        members[0].type = opaque(scratch, head, 1);

    /* GCC also states an alignment that a member brings, which is not the same to bit-fields. */
    uint64_t align = record->syntax && !record->syntax->attributes.has_unread_align
                         ? record->syntax->attributes.align
                         : read->stated_align;
    return (snug_type){
        .kind = record->is_union ? SNUG_TYPE_UNION : SNUG_TYPE_STRUCT,
        .members = members,
        .member_count = count,
        .align = is_loose ? MAX(read->known_align, read->stated_align) : align,
    };
}

static bool gives_figures(const struct debug_record *read, const snug_type *type,
                          snug_layout *layout, snug_place *places)
{
    const struct record *record = &read->record;
    if (!snug_layout_of(read->rules, type, layout, places, nullptr))
        return false;
    uint64_t size = read->is_cxx && !layout->size ? layout->align : layout->size;
    if (size != record->layout.size || layout->align < read->stated_align ||
        (read->known_align && layout->align != read->known_align))
        return false;
    for (size_t i = record->base_count; i < record->member_count; i++) {
        snug_place place = record->members[i].place;
        bool is_shared = !place.bit_size && record->members[i].nested;
        if (!read->members[i].lacks_offset && !is_shared &&
            places[i].bit_offset != place.bit_offset)
            return false;
    }
    return true;
}

/* Tries what the syntax suggests first, and otherwise the least packing first. */
static bool find_packing(struct debug_record *read, snug_type *type, uint32_t outer_pack,
                         snug_layout *layout, snug_place *places)
{
    struct attributes hints =
        read->record.syntax ? read->record.syntax->attributes : (struct attributes){};
    const uint32_t packs[] = {
        outer_pack || !hints.under_pragma ? outer_pack : LARGEST_PACK, 16, 8, 4, 2, 1, 0};
    for (int flip = 0; flip <= 1; flip++)
        for (size_t i = 0; i < G_N_ELEMENTS(packs); i++) {
            type->packed = hints.packed != flip;
            type->pack = packs[i];
            if (!gives_figures(read, type, layout, places))
                continue;
            snug_type tighter = *type;
            snug_layout ignored;
            read->record.fit.least_pack = type->pack;
            for (tighter.pack /= 2; tighter.pack && gives_figures(read, &tighter, &ignored, places);
                 tighter.pack /= 2)
                read->record.fit.least_pack = tighter.pack;
            return gives_figures(read, type, layout, places);
        }
    return false;
}

static void adopt_places(struct debug_record *read, const snug_place *places)
{
    struct record *record = &read->record;
    size_t next_virtual = record->member_count;
    uint64_t end = 0;
    for (size_t i = 0; i < record->member_count; i++) {
        struct member *member = &record->members[i];
        bool is_virtual = member->follows_fields;
        size_t index = is_virtual ? next_virtual++ : i;
        if (read->members[i].lacks_offset && places) {
            member->place.bit_offset =
                is_virtual && !member->place.bit_size ? 0 : places[index].bit_offset;
        } else if (is_virtual || (read->members[i].lacks_offset && !*member->name)) {
            /* Its place is unknown, so it is given no room. */
            member->place =
                (snug_place){is_virtual ? 8 * read->data_size : end, 0, member->place.align};
            record->hides_tail |= is_virtual;
        }
        end = record->is_union ? 0 : member->place.bit_offset + member->place.bit_size;
    }
}

static void fit_record(struct fitter *fitter, struct debug_record *read, uint32_t outer_pack);

/* Returns the strictest. */
static uint64_t align_members(struct fitter *fitter, struct debug_record *read, uint32_t pack)
{
    uint64_t strictest = 1;
    for (size_t i = 0; i < read->record.member_count; i++) {
        struct member *member = &read->record.members[i];
        struct debug_record *nested = member->nested ? debug_record_of(member->nested) : nullptr;
        if (nested && (nested->fitted != fitter->round || (pack && member->inner)))
            fit_record(fitter, nested, member->inner ? pack : 0);
        snug_layout layout = {.align = 1};
        snug_layout_of(read->rules, read->members[i].declared.type, &layout, nullptr, nullptr);
        member->place.align = layout.align;
        strictest = MAX(strictest, layout.align);
    }
    return strictest;
}

/* GNU rules could give the same figures by chance, and then be wrong about another order. GCC's
 * version of Microsoft's is not exact either, so true makes the fit a loose one. */
static bool adopt_microsoft_rules(struct debug_record *read, Scratch *scratch)
{
    if (!read->is_ms_struct || !record_has_bit_fields(&read->record))
        return false;
    snug_target *rules = scratch_keep(scratch, g_memdup2(read->rules, sizeof *rules));
    rules->rules = SNUG_RULES_MICROSOFT;
    read->rules = rules;
    return true;
}

static void fit_record(struct fitter *fitter, struct debug_record *read, uint32_t outer_pack)
{
    struct record *record = &read->record;
    read->fitted = fitter->round;
    bool is_ms_struct = adopt_microsoft_rules(read, fitter->scratch);
    uint64_t bound = align_members(fitter, read, outer_pack) | record->layout.size;
    snug_layout layout;
    g_autoptr(GPtrArray) scratch = scratch_new();
    snug_place *places =
        SCRATCH_NEW(scratch, snug_place, record->member_count + record->base_count);
    bool can_fit = !read->is_incomplete && !record->hides_tail;
    record->fit = (struct fit){};
    for (int is_loose = 0; can_fit && is_loose <= 1 && !record->fit.rules; is_loose++) {
        record->fit.type = describe(read, is_loose, fitter->scratch);
        record->fit.is_loose = is_loose || is_ms_struct;
        if (find_packing(read, &record->fit.type, outer_pack, &layout, places))
            record->fit.rules = read->rules;
    }
    bool fits = record->fit.rules != nullptr;
    /* A #pragma pack covers the types that are defined inside the record too. */
    if (fits && record->fit.type.pack && !outer_pack)
        align_members(fitter, read, record->fit.type.pack);
    adopt_places(read, fits ? places : nullptr);

    record->unsupported = fits                  ? nullptr
                          : read->is_incomplete ? "a member whose type the debug information lacks"
                          : record->hides_tail  ? "the place of a virtual base"
                                                : "a rule that the compiler applies here";
    record->hides_head = record->hides_tail || read->is_incomplete;
    record->hides_tail |= read->is_incomplete;
    read->as_member.align = read->known_align ? read->known_align
                            : fits            ? layout.align
                                              : MAX(bound & -bound, read->stated_align);
    record->layout.align = read->typedef_align ? read->typedef_align : read->as_member.align;
    record_count_padding(record);
}

void fit_records(const GPtrArray *records, unsigned round, Scratch *scratch)
{
    struct fitter fitter = {round, scratch};
    for (guint i = 0; i < records->len; i++) {
        struct debug_record *read = records->pdata[i];
        if (read->fitted != round)
            fit_record(&fitter, read, 0);
    }
}
