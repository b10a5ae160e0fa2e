#include "analysis.h"

#include "common/record.h"
#include "common/text.h"
#include "read/cursor.h"
#include "read/encoding.h"
#include "read/figures.h"
#include "read/finder.h"
#include "read/model.h"
#include "read/pragmas.h"
#include "read/unit.h"
#include "rewrite/declaration.h"
#include "rewrite/ordering.h"

struct context {
    struct analysis *analysis;
    struct model model;
    struct sources sources;
};

static const char *printable(struct context *context, char *text)
{
    char *safe = scratch_keep(context->analysis->scratch, text_printable(text));
    g_free(text);
    return safe;
}

static void locate(struct context *context, struct record *record, CXCursor definition)
{
    CXFile file;
    clang_getFileLocation(clang_getCursorLocation(definition), &file, &record->line, NULL, NULL);
    record->file = printable(context, take_string(clang_getFileName(file)));
}

static void report(struct context *context, const struct record *record, const char *severity,
                   const char *message)
{
    g_autofree char *safe = text_printable(message);
    g_string_append_printf(context->analysis->messages, "%s:%u: %s: %s: %s\n", record->file,
                           record->line, severity, record->name, safe);
}

static bool advise(struct context *context, const struct description *description,
                   struct record *record, snug_reorder_options search, snug_layout_error *error)
{
    struct analysis *analysis = context->analysis;
    const snug_target *target = &analysis->toolchain->usual;
    struct advice *advice = SCRATCH_NEW(analysis->scratch, struct advice, 1);
    advice->order = SCRATCH_NEW(analysis->scratch, size_t, record->member_count);

    if (!ordering_find(target, description, search, advice, error))
        return false;
    if (advice->best.moved && analysis->options->reorder) {
        char *obstacle = NULL;
        advice->declaration =
            scratch_keep(analysis->scratch, declaration_reorder(&context->sources, description,
                                                                advice->order, &obstacle));
        advice->obstacle = obstacle ? printable(context, obstacle) : NULL;
    }
    record->advice = advice;
    return true;
}

/* The record, or array of records, that a member defines on the spot and gives no name. */
static CXCursor unnamed_type_of(CXCursor field)
{
    CXType type = clang_getCursorType(field);
    while (clang_getArrayElementType(type).kind != CXType_Invalid)
        type = clang_getArrayElementType(type);
    CXCursor record = type.kind == CXType_Typedef ? clang_getNullCursor() : cursor_of_record(type);
    return cursor_is_record(record) && clang_Cursor_isAnonymous(record) ? record
                                                                        : clang_getNullCursor();
}

static struct record *study(struct context *context, CXCursor definition, const char *name,
                            snug_reorder_options search);

static bool list_members(struct context *context, const struct description *description,
                         struct record *record)
{
    Scratch *scratch = context->analysis->scratch;
    for (size_t i = 0; i < record->member_count; i++) {
        CXCursor field = description->fields[i];
        CXCursor inner = unnamed_type_of(field);
        struct member *member = &record->members[i];
        member->name = printable(context, cursor_name(field));
        member->is_bit_field = clang_Cursor_isBitField(field);
        member->declaration =
            *member->name || clang_Cursor_isNull(inner)
                ? printable(context, g_strchomp(cursor_print(field)))
                : SCRATCH_PRINTF(scratch, "(anonymous %s)", cursor_keyword(inner));
        /* In `struct { ... } a, b;` the type is shown once. */
        if (clang_Cursor_isNull(inner) ||
            (i > 0 && clang_equalCursors(inner, unnamed_type_of(description->fields[i - 1]))))
            continue;
        snug_reorder_options search = {.effort = context->analysis->options->search.effort};
        const char *name = SCRATCH_PRINTF(scratch, "%s.%s", record->name, member_label(member));
        struct record *studied = study(context, inner, name, search);
        if (!studied)
            return false;
        studied->is_inner = true;
        member->inner = studied;
    }
    return true;
}

/* NULL, after a message, if the target cannot have such a type. */
static struct record *study(struct context *context, CXCursor definition, const char *name,
                            snug_reorder_options search)
{
    struct analysis *analysis = context->analysis;
    const struct options *options = analysis->options;
    const struct description *description = model_describe(&context->model, definition);
    struct class_traits traits = description->traits;
    struct record *record = SCRATCH_NEW(analysis->scratch, struct record, 1);
    *record = (struct record){
        .name = printable(context, g_strdup(name)),
        .target = analysis->toolchain->name,
        .cache_line =
            options->cache_line ? options->cache_line : analysis->toolchain->usual.cache_line,
        .is_union = definition.kind == CXCursor_UnionDecl,
        .members = SCRATCH_NEW(analysis->scratch, struct member, description->field_count),
        .member_count = description->field_count,
        .unsupported = traits.unsupported ? printable(context, g_strdup(traits.unsupported)) : NULL,
        .hides_head = traits.hides_head,
        .hides_tail = traits.hides_tail,
    };
    locate(context, record, definition);
    if (!list_members(context, description, record))
        return NULL;
    if (record->unsupported) {
        figures_from_clang(&analysis->toolchain->usual, description, record);
        if (options->check)
            report(context, record, "note",
                   SCRATCH_PRINTF(analysis->scratch, "not checked on %s: snug does not model %s",
                                  record->target, record->unsupported));
        return record;
    }

    snug_layout_error error;
    if (figures_from_engine(&analysis->toolchain->usual, description, record, &error) &&
        (!(options->reorder || options->check) ||
         advise(context, description, record, search, &error)))
        return record;
    report(context, record, "error", error.message);
    analysis->failed = true;
    return NULL;
}

static void study_found(struct context *context, const struct found *found)
{
    struct analysis *analysis = context->analysis;
    if (found->is_template) {
        struct record template = {.name = printable(context, g_strdup(found->name))};
        locate(context, &template, found->definition);
        report(context, &template, "note",
               "templates are unsupported; --type takes the typedef of an instance that is in use");
        return;
    }
    struct record *record =
        study(context, found->definition, found->name, analysis->options->search);
    if (!record)
        return;
    long long align = clang_Type_getAlignOf(found->type);
    if (align != clang_Type_getAlignOf(clang_getCursorType(found->definition)))
        record->layout.align = (uint64_t)align;
    g_ptr_array_add(analysis->records, record);
}

static void describe_all(struct model *model, const GArray *found)
{
    for (guint i = 0; i < found->len; i++)
        if (!g_array_index(found, struct found, i).is_template)
            model_describe(model, g_array_index(found, struct found, i).definition);
}

static void describe_afresh(struct model *model, const GArray *found)
{
    struct model old = *model;
    model_init(model, old.toolchain, old.constants, old.directives);
    model_clear(&old);
    describe_all(model, found);
}

static void study_unit(struct analysis *analysis, const Unit *unit,
                       const struct directives *directives)
{
    g_autoptr(GArray) found = finder_search(unit->tu, analysis->path, analysis->options,
                                            analysis->matched, analysis->scratch);
    struct constants constants;
    struct context context = {.analysis = analysis};
    constants_init(&constants);
    model_init(&context.model, analysis->toolchain, &constants, directives);
    describe_all(&context.model, found);
    /* A record is checked only once its members are settled, so one value can call for others. */
    if (constants.values->len) {
        constants_evaluate(&constants, unit, analysis->path, analysis->text, analysis->toolchain);
        describe_afresh(&context.model, found);
    }
    for (guint asked = 0; asked < g_hash_table_size(constants.packs);) {
        asked = g_hash_table_size(constants.packs);
        pragmas_reveal(constants.packs, unit, analysis->path, analysis->text,
                       analysis->toolchain->flags);
        describe_afresh(&context.model, found);
    }
    model_adopt_usual_compiler(&context.model, analysis->options->pack);

    sources_init(&context.sources, unit->tu);
    for (guint i = 0; i < found->len; i++)
        study_found(&context, &g_array_index(found, struct found, i));
    sources_clear(&context.sources);
    model_clear(&context.model);
    constants_clear(&constants);
}

void analysis_run(struct analysis *analysis)
{
    analysis->scratch = scratch_new();
    analysis->records = g_ptr_array_new();
    analysis->messages = g_string_new(NULL);
    analysis->matched = SCRATCH_NEW(analysis->scratch, bool, analysis->options->types->len);

    g_auto(Unit) unit = encoding_parse(analysis->path, analysis->text, analysis->toolchain->flags,
                                       analysis->toolchain->charset);
    struct directives directives = {0};
    if (unit.tu && analysis->toolchain->usual.rules == SNUG_RULES_GCC)
        directives_adopt_gcc(&directives, &unit, analysis->path, analysis->text,
                             analysis->toolchain->flags);
    analysis->failed = !unit_diagnose(&unit, analysis->messages);
    if (!analysis->failed)
        study_unit(analysis, &unit, &directives);
    directives_clear(&directives);
    g_string_free(g_steal_pointer(&analysis->text), TRUE);
}
