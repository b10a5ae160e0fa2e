#include "rewrite/adviser.h"

#include "common/text.h"
#include "rewrite/declaration.h"
#include "rewrite/initialisers.h"
#include "rewrite/ordering.h"
#include "rewrite/trial.h"

struct adviser {
    const struct options *options;
    const struct syntax *syntax;
    struct sources sources;
    GHashTable *templates;
    GArray *proposals;
    bool has_errors; /* libclang drops an initialiser that it cannot compile */
    Scratch *scratch;
};

static void propose(struct adviser *adviser, struct record *record)
{
    struct advice *advice = record->advice;
    size_t count = record->member_count - record->base_count;
    size_t *order = SCRATCH_NEW(adviser->scratch, size_t, count);
    for (size_t i = 0; i < count; i++)
        order[i] = advice->order[record->base_count + i] - record->base_count;
    struct proposal proposal = {record, {.path = record->path}};
    g_autofree char *obstacle = nullptr;
    advice->declaration = declaration_reorder(&adviser->sources, record->syntax, order,
                                              adviser->scratch, &proposal.edit, &obstacle);
    if (obstacle)
        advice->obstacle = text_keep_printable(adviser->scratch, obstacle);
    else
        g_array_append_val(adviser->proposals, proposal);
}

static void advise(struct adviser *adviser, struct record *record)
{
    record->advice = ordering_advise(record, adviser->options, nullptr, adviser->scratch);
    if (!record_can_shrink(record))
        return;
    const CXCursor *pattern = g_hash_table_lookup(adviser->templates, record);
    const CXCursor *definition = record->syntax ? &record->syntax->definition : pattern;
    g_autoptr(GArray) precedences =
        definition ? initialisers_precedences(*definition, record) : nullptr;
    if (precedences && precedences->len)
        record->advice = ordering_advise(record, adviser->options, precedences, adviser->scratch);
    if (!record_can_shrink(record))
        return;

    struct advice *advice = record->advice;
    if (record->has_constructors && (!precedences || adviser->has_errors)) {
        advice->order = nullptr;
        advice->after = nullptr;
        advice->obstacle =
            "its constructors may depend on the order, and snug has not seen them all";
    } else if ((adviser->options->reorder || record->fit.is_loose) && record->syntax) {
        propose(adviser, record);
    } else if (adviser->options->reorder) {
        advice->obstacle = pattern           ? "the order is that of every instance of its template"
                           : adviser->syntax ? "libclang does not read it as the compiler does"
                                             : "its source has not been read";
    }
}

void adviser_run(const GPtrArray *records, const struct syntax *syntax, GHashTable *templates,
                 const struct selection *selection, Scratch *scratch)
{
    g_autoptr(GArray) proposals = g_array_new(FALSE, FALSE, sizeof(struct proposal));
    struct adviser adviser = {.options = selection->options,
                              .syntax = syntax,
                              .templates = templates,
                              .proposals = proposals,
                              .has_errors = syntax && unit_has_own_errors(&syntax->unit),
                              .scratch = scratch};
    sources_init(&adviser.sources, syntax ? syntax->unit.tu : nullptr);
    for (guint i = 0; i < records->len; i++)
        advise(&adviser, records->pdata[i]);
    sources_clear(&adviser.sources);
    trial_run(syntax, selection, proposals, scratch);
    /* Without --reorder, the declarations were only written to test the sizes of loose fits. */
    for (guint i = 0; i < records->len && !selection->options->reorder; i++) {
        struct advice *advice = ((struct record *)records->pdata[i])->advice;
        if (advice)
            advice->declaration = nullptr;
    }
}
