/* What --reorder and --check print. */
#include "common/text.h"
#include "views/views.h"
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

/* `indent` starts the second half: a new line, or the same one for a tool that reads lines. */
static void print_saving(const struct record *record, const char *indent)
{
    snug_reordering best = record->advice->best;
    uint64_t block = record_heap_block(record, record->layout.size);
    uint64_t best_block = record_heap_block(record, best.size);
    printf("%s on %s could shrink from %" PRIu64 " to ", record->name, record->target,
           record->layout.size);
    text_print(STYLE_GOOD, "%s", text_count(best.size, "byte").text);
    printf(":%s%s, by moving %s", indent, best.proven ? "the proven minimum" : "the smallest found",
           text_count(best.moved, "member").text);
    if (!record->advice->order)
        printf(" if its constructors allow");
    if (record->is_inner)
        putchar('\n');
    else if (best_block < block)
        printf("; its heap block falls from %" PRIu64 " to %" PRIu64 "\n", block, best_block);
    else
        printf("; its heap block stays %" PRIu64 "\n", block);
}

/* A pipe gets the file's own bytes, so that comments in any encoding can be pasted back. */
static void print_source(const char *text)
{
    if (!isatty(STDOUT_FILENO)) {
        puts(text);
        return;
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *at = valid; *at; at = g_utf8_find_next_char(at, nullptr)) {
        bool is_safe = !g_unichar_iscntrl(g_utf8_get_char(at)) || *at == '\n' || *at == '\t';
        printf("%.*s", is_safe ? (int)(g_utf8_find_next_char(at, nullptr) - at) : 1,
               is_safe ? at : "?");
    }
    putchar('\n');
}

static void print_declaration(const struct record *record)
{
    const struct advice *advice = record->advice;
    if (!advice->order) {
        printf("\nNo order is offered: %s.\nName the file that defines them with --type, or the "
               "project with -p.\n",
               advice->obstacle);
        return;
    }
    if (advice->moves_last_array) {
        text_print(STYLE_NOTICE,
                   "  If '%s' is used as a flexible array, it must not move: add --keep-last 1.",
                   record->members[record->member_count - 1].name);
        putchar('\n');
    }
    putchar('\n');
    if (advice->declaration) {
        print_source(advice->declaration);
        return;
    }
    printf("The declaration has to be changed by hand: %s. The order is:\n", advice->obstacle);
    for (size_t i = record->base_count; i < record->member_count; i++)
        printf("    %s\n", record->members[advice->order[i]].declaration);
}

static bool is_worth_shrinking(const struct record *record, const struct options *options)
{
    return record_can_shrink(record) && !record->is_ignored &&
           record->layout.size - record->advice->best.size >= options->min_saving;
}

/* Targets that agree on a declaration share one copy of it. */
static bool print_shrinkable(const Versions *versions, const struct options *options,
                             bool with_places)
{
    g_autoptr(GPtrArray) waiting = records_with_inner(versions);
    for (guint i = waiting->len; i-- > 0;)
        if (!is_worth_shrinking(waiting->pdata[i], options))
            g_ptr_array_remove_index(waiting, i);
    bool any = waiting->len > 0;
    while (waiting->len > 0 && options->format == FORMAT_TEXT) {
        const struct record *first = waiting->pdata[0];
        if (!options->check)
            putchar('\n');
        for (guint i = 0; i < waiting->len; i++) {
            const struct record *record = waiting->pdata[i];
            if (record != first &&
                (!first->advice->declaration ||
                 g_strcmp0(record->advice->declaration, first->advice->declaration) != 0))
                continue;
            if (with_places)
                text_print(STYLE_BOLD, "%s:%u: ", record->file, record->line);
            print_saving(record, with_places ? " " : "\n  ");
            g_ptr_array_remove_index(waiting, i--);
        }
        if (options->reorder)
            print_declaration(first);
        if (options->reorder && options->check)
            putchar('\n');
    }
    return any;
}

void advice_print(const Versions *versions, const struct options *options)
{
    bool started = false;
    for (guint v = 0; v < versions->len; v++) {
        const struct record *record = VERSION_AT(versions, v);
        if (is_worth_shrinking(record, options))
            continue;
        const char *verdict = "snug does not reorder it";
        if (record_can_shrink(record))
            verdict = record->is_ignored ? "a comment says to ignore it"
                                         : "the saving is below --min-saving";
        else if (record->advice)
            verdict = record->advice->best.proven ? "no order is smaller"
                                                  : "no smaller order was found, but one may exist";
        printf("%s%s on %s: %s\n", started ? "" : "\n", record->name, record->target, verdict);
        started = true;
    }
    print_shrinkable(versions, options, false);
}

void advice_print_shrinkable(const Versions *versions, const struct options *options)
{
    print_shrinkable(versions, options, true);
}

/* No order can save more than the padding, unless some of that is hidden. */
static bool is_excused(const struct record *record, const struct options *options)
{
    uint64_t most = record->hides_head || record->hides_tail ? record->layout.size
                                                             : record->layout.padding_bits / 8;
    return record->is_ignored || most < options->min_saving;
}

bool advice_check(const Versions *versions, const struct options *options)
{
    bool passes = !print_shrinkable(versions, options, true);
    g_autoptr(GPtrArray) all = records_with_inner(versions);
    for (guint i = 0; i < all->len; i++) {
        const struct record *record = all->pdata[i];
        if (record->advice || is_excused(record, options))
            continue;
        fprintf(stderr, "%s:%u: %s: not checked on %s: snug does not model %s\n", record->file,
                record->line, record->name, record->target, record->unsupported);
        passes = false;
    }
    return passes;
}
