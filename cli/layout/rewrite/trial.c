#include "rewrite/trial.h"

#include "common/text.h"
#include "read/build.h"
#include "read/debug_info.h"
#include "read/parsed_records.h"
#include <inttypes.h>
#include <string.h>

struct trial {
    const struct syntax *syntax;
    struct selection selection;
    Scratch *scratch;
    bool by_compiler; /* and not by libclang */
};

#define PROPOSAL_AT(proposals, index) (&g_array_index(proposals, struct proposal, index))

static char *key_of(const struct record *record, uint64_t size)
{
    return g_strdup_printf("%s:%u %s %" PRIu64, record->path, record->line, record->name, size);
}

static bool read_edited(const struct trial *trial, const GArray *edits, Scratch *scratch,
                        GPtrArray *records, GString *errors)
{
    const struct input *input = trial->syntax->input;
    if (trial->by_compiler) {
        g_autoptr(Temporary) object = build_edited_object(input, edits, errors);
        return object &&
               !debug_info_read(object, input->toolchain, &trial->selection, scratch, records);
    }
    struct syntax edited;
    syntax_parse_edited(&edited, trial->syntax, edits);
    bool compiled = unit_diagnose(&edited.unit, errors);
    g_autoptr(GArray) found =
        compiled ? finder_search(edited.unit.tu, &trial->selection, scratch) : nullptr;
    compiled = compiled &&
               parsed_records_read(&edited, found, &trial->selection, scratch, records, errors);
    syntax_clear(&edited);
    return compiled;
}

/* The key of every record, once the proposals are applied; NULL if that does not compile. */
static GHashTable *compile(const struct trial *trial, const GArray *proposals, GString *errors)
{
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(struct edit));
    g_autoptr(GPtrArray) scratch = scratch_new();
    g_autoptr(GPtrArray) records = g_ptr_array_new();
    for (guint i = 0; i < proposals->len; i++)
        g_array_append_val(edits, PROPOSAL_AT(proposals, i)->edit);
    if (!read_edited(trial, edits, scratch, records, errors))
        return nullptr;
    GHashTable *keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autoptr(GPtrArray) all = records_with_inner(records);
    for (guint i = 0; i < all->len; i++) {
        const struct record *record = all->pdata[i];
        g_hash_table_add(keys, key_of(record, record->layout.size));
    }
    return keys;
}

static void reject(const struct trial *trial, struct record *record, const char *errors)
{
    if (!errors) {
        record->advice = nullptr;
        record->unsupported = "what the compiler makes of the order that snug found";
        return;
    }
    const char *reason =
        strstr(errors, "error: ") ? strstr(errors, "error: ") + strlen("error: ") : errors;
    g_autofree char *obstacle = g_strdup_printf(
        "with the new order the file does not compile (%.*s)", (int)strcspn(reason, "\n"), reason);
    record->advice->declaration = nullptr;
    record->advice->obstacle = text_keep_printable(trial->scratch, obstacle);
}

/* One proposal can change the size of another's member, so only a lone failure counts. */
static void try_together(const struct trial *trial, const GArray *proposals)
{
    g_autoptr(GString) errors = g_string_new(nullptr);
    g_autoptr(GHashTable) keys = compile(trial, proposals, errors);
    g_autoptr(GArray) failed = g_array_new(FALSE, FALSE, sizeof(struct proposal));
    for (guint i = 0; i < proposals->len; i++) {
        const struct record *record = PROPOSAL_AT(proposals, i)->record;
        g_autofree char *claimed = key_of(record, record->advice->best.size);
        if (!keys || !g_hash_table_contains(keys, claimed))
            g_array_append_vals(failed, PROPOSAL_AT(proposals, i), 1);
    }
    if (failed->len == 0)
        return;
    if (proposals->len == 1) {
        reject(trial, PROPOSAL_AT(proposals, 0)->record, keys ? nullptr : errors->str);
        return;
    }
    if (failed->len == proposals->len) {
        g_autoptr(GArray) half = g_array_copy(failed);
        try_together(trial, g_array_set_size(half, failed->len / 2));
        g_array_remove_range(failed, 0, half->len);
    }
    try_together(trial, failed);
}

static int compare_proposals(const void *left, const void *right)
{
    const struct edit *a = &((const struct proposal *)left)->edit;
    const struct edit *b = &((const struct proposal *)right)->edit;
    return a->path != b->path ? strcmp(a->path, b->path) : (int)(a->first_line - b->first_line);
}

void trial_run(const struct syntax *syntax, const struct selection *selection,
               const GArray *proposals, Scratch *scratch)
{
    struct trial trial = {syntax, *selection, scratch, false};
    trial.selection.claims = nullptr;
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(struct proposal));
    g_array_sort(g_array_append_vals(waiting, proposals->data, proposals->len), compare_proposals);
    /* Proposals take turns if they share a line, as nested ones do, or differ in compiler. */
    while (waiting->len) {
        g_autoptr(GArray) turn = g_array_new(FALSE, FALSE, sizeof(struct proposal));
        guint kept = 0;
        const char *compiler = PROPOSAL_AT(waiting, 0)->record->compiler;
        trial.by_compiler = compiler == syntax->input->toolchain->compiler.traits.compiler;
        for (guint i = 0; i < waiting->len; i++) {
            struct proposal next = *PROPOSAL_AT(waiting, i);
            const struct edit *last = turn->len ? &PROPOSAL_AT(turn, turn->len - 1)->edit : nullptr;
            if (next.record->compiler != compiler ||
                (last && last->path == next.edit.path && last->last_line >= next.edit.first_line))
                *PROPOSAL_AT(waiting, kept++) = next;
            else
                g_array_append_val(turn, next);
        }
        g_array_set_size(waiting, kept);
        try_together(&trial, turn);
    }
}
