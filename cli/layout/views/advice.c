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
    for (const char *at = valid; *at; at = g_utf8_find_next_char(at, NULL)) {
        bool is_safe = !g_unichar_iscntrl(g_utf8_get_char(at)) || *at == '\n' || *at == '\t';
        printf("%.*s", is_safe ? (int)(g_utf8_find_next_char(at, NULL) - at) : 1,
               is_safe ? at : "?");
    }
    putchar('\n');
}

static void print_declaration(const struct record *record)
{
    const struct advice *advice = record->advice;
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
    for (size_t i = 0; i < record->member_count; i++)
        printf("    %s\n", record->members[advice->order[i]].declaration);
}

static void collect_shrinkable(const struct record *record, GPtrArray *found)
{
    if (record_can_shrink(record))
        g_ptr_array_add(found, (void *)(guintptr)record);
    for (size_t i = 0; i < record->member_count; i++)
        if (record->members[i].inner)
            collect_shrinkable(record->members[i].inner, found);
}

/* Targets that agree on a declaration share one copy of it. */
static bool print_shrinkable(const Versions *versions, bool with_places, bool with_declarations,
                             bool quiet)
{
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    for (guint v = 0; v < versions->len; v++)
        collect_shrinkable(VERSION_AT(versions, v), waiting);
    bool any = waiting->len > 0;
    while (waiting->len > 0 && !quiet) {
        const struct record *first = waiting->pdata[0];
        if (!with_places)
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
        if (with_declarations)
            print_declaration(first);
        if (with_declarations && with_places)
            putchar('\n');
    }
    return any;
}

void advice_print(const Versions *versions)
{
    bool started = false;
    for (guint v = 0; v < versions->len; v++) {
        const struct record *record = VERSION_AT(versions, v);
        if (record_can_shrink(record))
            continue;
        const char *verdict = "snug does not reorder it";
        if (record->advice)
            verdict = record->advice->best.proven ? "no order is smaller"
                                                  : "no smaller order was found, but one may exist";
        printf("%s%s on %s: %s\n", started ? "" : "\n", record->name, record->target, verdict);
        started = true;
    }
    print_shrinkable(versions, false, true, false);
}

bool advice_check(const Versions *versions, bool with_declarations, bool quiet)
{
    return print_shrinkable(versions, true, with_declarations, quiet);
}
