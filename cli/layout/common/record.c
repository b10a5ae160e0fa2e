#include "common/record.h"

#include <snug/align.h>
#include <snug/heap.h>

static int compare_spans(const void *left, const void *right)
{
    const struct span *a = left;
    const struct span *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static void add_gap(GArray *spans, enum span_kind kind, uint64_t start, uint64_t end)
{
    struct span gap = {.kind = kind, .start = start, .bits = end - start};
    if (end > start)
        g_array_append_val(spans, gap);
}

GArray *record_spans(const struct record *record)
{
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(struct span));
    for (size_t i = 0; i < record->member_count; i++) {
        snug_place place = record->members[i].place;
        struct span span = {SPAN_MEMBER, place.bit_offset, place.bit_size, i};
        g_array_append_val(members, span);
    }
    g_array_sort(members, compare_spans);

    GArray *spans = g_array_new(FALSE, FALSE, sizeof(struct span));
    uint64_t end = 0;
    bool in_head = record->hides_head;
    for (guint i = 0; i < members->len; i++) {
        const struct span *span = SPAN_AT(members, i);
        add_gap(spans, in_head ? SPAN_HIDDEN : SPAN_HOLE, end, span->start);
        g_array_append_vals(spans, span, 1);
        in_head &= span->bits == 0;
        end = MAX(end, span->start + span->bits);
    }
    bool hidden = record->hides_tail || in_head;
    add_gap(spans, hidden ? SPAN_HIDDEN : SPAN_TAIL, end, 8 * record->layout.size);
    return spans;
}

const char *span_label(const struct record *record, const struct span *span)
{
    if (span->kind == SPAN_MEMBER)
        return member_label(&record->members[span->member]);
    if (span->kind != SPAN_HIDDEN)
        return span->kind == SPAN_HOLE ? "hole" : "tail padding";
    return span->start == 0 ? "base classes or vtable pointer" : "virtual bases or padding";
}

uint64_t record_heap_block(const struct record *record, uint64_t size)
{
    return size <= SIZE_MAX ? snug_aligned_good_size((size_t)record->layout.align, (size_t)size)
                            : 0;
}

static uint64_t padding_inside(const struct member *member)
{
    const struct record *nested = member->nested;
    uint64_t bytes = member->place.bit_size / 8;
    if (!nested || !bytes || !nested->layout.size)
        return 0;
    uint64_t each = nested->layout.padding + nested->nested_padding;
    /* A base can give its tail up to what follows it. */
    if (bytes < nested->layout.size)
        return each - nested->layout.tail_padding;
    return each * (bytes / nested->layout.size);
}

void record_count_padding(struct record *record)
{
    snug_layout *layout = &record->layout;
    *layout = (snug_layout){.size = layout->size, .align = layout->align};
    g_autoptr(GArray) spans = record_spans(record);
    for (guint i = 0; i < spans->len; i++) {
        const struct span *span = SPAN_AT(spans, i);
        if (span->kind != SPAN_HOLE && span->kind != SPAN_TAIL)
            continue;
        uint64_t first = SNUG_ALIGN_UP(8, span->start) / 8;
        uint64_t bytes = MAX((span->start + span->bits) / 8, first) - first;
        layout->padding += bytes;
        layout->tail_padding = span->kind == SPAN_TAIL ? bytes : 0;
        layout->padding_bits += span->bits;
    }

    /* A union counts the member that uses most. */
    uint64_t touched = layout->size - layout->padding;
    record->nested_padding = record->is_union ? touched : 0;
    for (size_t i = 0; i < record->member_count; i++) {
        const struct member *member = &record->members[i];
        uint64_t inside = padding_inside(member);
        uint64_t used = MIN((member->place.bit_size + 7) / 8 - inside, touched);
        record->nested_padding = record->is_union ? MIN(record->nested_padding, touched - used)
                                                  : record->nested_padding + inside;
    }
}

static void list_with_inner(struct record *record, GPtrArray *list)
{
    g_ptr_array_add(list, record);
    for (size_t i = 0; i < record->member_count; i++)
        if (record->members[i].inner)
            list_with_inner(record->members[i].inner, list);
}

GPtrArray *records_with_inner(const GPtrArray *records)
{
    GPtrArray *all = g_ptr_array_new();
    for (guint i = 0; i < records->len; i++)
        list_with_inner(records->pdata[i], all);
    return all;
}

const snug_type *type_keep(Scratch *scratch, snug_type type)
{
    return scratch_keep(scratch, g_memdup2(&type, sizeof type));
}

const struct record *member_open(const struct member *member, unsigned *depth)
{
    if (!member->nested || member->nested->is_inner || *depth == 0)
        return member->inner;
    --*depth;
    return member->nested;
}

bool record_has_bit_fields(const struct record *record)
{
    for (size_t i = 0; i < record->member_count; i++)
        if (record->members[i].is_bit_field)
            return true;
    return false;
}

bool record_can_shrink(const struct record *record)
{
    return record->advice && record->advice->best.size < record->layout.size;
}

bool member_is_misaligned(const struct member *member, uint64_t base)
{
    snug_place place = member->place;
    bool is_placed = place.bit_size || member->role == ROLE_FIELD;
    return is_placed && !member->is_bit_field &&
           !SNUG_IS_ALIGNED(8 * place.align, base + place.bit_offset);
}

/* A member longer than a line must cross one, so only those that could fit are marked. */
bool member_splits_line(const struct member *member, uint64_t base, uint32_t cache_line)
{
    snug_place place = member->place;
    uint64_t line = 8 * (uint64_t)cache_line;
    return place.bit_size <= line &&
           snug_access_count(line, base + place.bit_offset, place.bit_size) > 1;
}

const char *member_label(const struct member *member)
{
    return *member->name ? member->name : member->declaration;
}
