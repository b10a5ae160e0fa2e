/* One line a type, with most to gain first, and totals. */
#include "common/text.h"
#include "views/views.h"
#include <inttypes.h>
#include <stdio.h>

struct totals {
    uint64_t gain;
    uint64_t padding;
    size_t shrinkable;
    size_t smaller_blocks;
    size_t unchecked;
    size_t ignored;
};

static uint64_t gain_of(const struct record *record)
{
    return record_can_shrink(record) && !record->is_ignored
               ? record->layout.size - record->advice->best.size
               : 0;
}

static int compare_gains(const void *left, const void *right)
{
    const struct record *a = *(void *const *)left;
    const struct record *b = *(void *const *)right;
    if (gain_of(a) != gain_of(b))
        return gain_of(a) > gain_of(b) ? -1 : 1;
    uint64_t in_a = a->layout.padding + a->nested_padding;
    uint64_t in_b = b->layout.padding + b->nested_padding;
    return (in_a < in_b) - (in_a > in_b);
}

static void print_line(const struct record *record, bool with_source, struct totals *totals)
{
    uint64_t gain = gain_of(record);
    uint64_t padding = record->layout.padding + record->nested_padding;
    uint64_t block = record_heap_block(record, record->layout.size);
    uint64_t best_block = record_heap_block(record, record->layout.size - gain);
    bool saves_heap = best_block < block && !record->is_inner;
    g_autofree char *blocks =
        saves_heap ? g_strdup_printf("%" PRIu64 " -> %" PRIu64 " *", block, best_block)
                   : g_strdup_printf("%" PRIu64 "  ", block);
    text_print(gain ? STYLE_GOOD : STYLE_FAINT, "%6s",
               record->advice ? text_size(8 * gain, false).text : "?");
    printf(" %8" PRIu64 " %8" PRIu64, record->layout.size, padding);
    text_print(saves_heap ? STYLE_GOOD : STYLE_PLAIN, " %16s ", blocks);
    table_print_title(record);
    if (with_source)
        text_print(STYLE_FAINT, "  %s, %s", record->target, record->compiler);
    if (record->is_ignored)
        text_print(STYLE_FAINT, "  (ignored)");
    else if (!record->advice)
        text_print(STYLE_NOTICE, "  (not checked: %s)", record->unsupported);
    else if (gain && !record->advice->order)
        text_print(STYLE_NOTICE, "  (if its constructors allow)");
    putchar('\n');

    totals->gain += gain;
    totals->padding += record->layout.padding;
    totals->shrinkable += gain > 0;
    totals->smaller_blocks += saves_heap;
    totals->unchecked += !record->advice && !record->is_ignored;
    totals->ignored += record->is_ignored;
}

void summary_print(const GPtrArray *types, const struct options *options)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    for (guint t = 0; t < types->len; t++)
        g_ptr_array_extend_and_steal(all, records_with_inner(types->pdata[t]));
    if (all->len == 0)
        return;
    const struct record *first = all->pdata[0];
    bool is_mixed = false;
    for (guint i = 0; i < all->len; i++) {
        struct record *record = all->pdata[i];
        is_mixed |= !g_str_equal(record->target, first->target) ||
                    !g_str_equal(record->compiler, first->compiler);
        if (record->advice ? gain_of(record) >= MAX(options->min_saving, record->is_inner) : true)
            g_ptr_array_add(lines, record);
    }
    g_ptr_array_sort(lines, compare_gains);

    struct totals totals = {};
    text_print(STYLE_FAINT, "%6s %8s %8s %14s   type", "gain", "size", "padding", "heap block");
    putchar('\n');
    for (guint i = 0; i < lines->len; i++)
        print_line(lines->pdata[i], is_mixed, &totals);
    printf("\n%s with %s of padding", text_count(lines->len, "type").text,
           text_count(totals.padding, "byte").text);
    if (!is_mixed)
        printf(", on %s by %s", first->target, first->compiler);
    printf("\n%zu could shrink, by %s in all; %zu would take a smaller heap block (*)\n",
           totals.shrinkable, text_count(totals.gain, "byte").text, totals.smaller_blocks);
    if (totals.unchecked || totals.ignored)
        printf("%zu not checked, %zu ignored\n", totals.unchecked, totals.ignored);
}
