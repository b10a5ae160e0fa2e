#include "survey.h"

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
    struct survey *survey;
    struct model model;
    struct sources sources;
};

static const char *printable(struct context *context, char *text)
{
    char *safe = pool_keep(context->survey->pool, text_printable(text));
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
    g_string_append_printf(context->survey->messages, "%s:%u: %s: %s: %s\n", record->file,
                           record->line, severity, record->name, safe);
}

static bool advise(struct context *context, const struct description *description,
                   struct record *record, snug_reorder_options search, snug_layout_error *error)
{
    struct survey *survey = context->survey;
    const snug_target *target = &survey->toolchain->usual;
    struct advice *advice = POOL_NEW(survey->pool, struct advice, 1);
    advice->order = POOL_NEW(survey->pool, size_t, record->member_count);

    if (!ordering_find(target, description, search, advice, error))
        return false;
    if (advice->best.moved && survey->options->reorder) {
        char *obstacle = NULL;
        advice->declaration =
            pool_keep(survey->pool, declaration_reorder(&context->sources, description,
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
    Pool *pool = context->survey->pool;
    for (size_t i = 0; i < record->member_count; i++) {
        CXCursor field = description->fields[i];
        CXCursor inner = unnamed_type_of(field);
        struct member *member = &record->members[i];
        member->name = printable(context, cursor_name(field));
        member->is_bit_field = clang_Cursor_isBitField(field);
        member->declaration = *member->name || clang_Cursor_isNull(inner)
                                  ? printable(context, g_strchomp(cursor_print(field)))
                                  : POOL_PRINTF(pool, "(anonymous %s)", cursor_keyword(inner));
        /* In `struct { ... } a, b;` the type is shown once. */
        if (clang_Cursor_isNull(inner) ||
            (i > 0 && clang_equalCursors(inner, unnamed_type_of(description->fields[i - 1]))))
            continue;
        snug_reorder_options search = {.effort = context->survey->options->search.effort};
        const char *name = POOL_PRINTF(pool, "%s.%s", record->name, member_label(member));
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
    struct survey *survey = context->survey;
    const struct options *options = survey->options;
    const struct description *description = model_describe(&context->model, definition);
    struct class_traits traits = description->traits;
    struct record *record = POOL_NEW(survey->pool, struct record, 1);
    *record = (struct record){
        .name = printable(context, g_strdup(name)),
        .target = survey->toolchain->name,
        .cache_line =
            options->cache_line ? options->cache_line : survey->toolchain->usual.cache_line,
        .is_union = definition.kind == CXCursor_UnionDecl,
        .members = POOL_NEW(survey->pool, struct member, description->field_count),
        .member_count = description->field_count,
        .unsupported = traits.unsupported ? printable(context, g_strdup(traits.unsupported)) : NULL,
        .hides_head = traits.hides_head,
        .hides_tail = traits.hides_tail,
    };
    locate(context, record, definition);
    if (!list_members(context, description, record))
        return NULL;
    if (record->unsupported) {
        figures_from_clang(&survey->toolchain->usual, description, record);
        if (options->check)
            report(context, record, "note",
                   POOL_PRINTF(survey->pool, "not checked on %s: snug does not model %s",
                               record->target, record->unsupported));
        return record;
    }

    snug_layout_error error;
    if (figures_from_engine(&survey->toolchain->usual, description, record, &error) &&
        (!(options->reorder || options->check) ||
         advise(context, description, record, search, &error)))
        return record;
    report(context, record, "error", error.message);
    survey->failed = true;
    return NULL;
}

static void study_found(struct context *context, const struct found *found)
{
    struct survey *survey = context->survey;
    if (found->is_template) {
        struct record template = {.name = printable(context, g_strdup(found->name))};
        locate(context, &template, found->definition);
        report(context, &template, "note",
               "templates are unsupported; --type takes the typedef of an instance that is in use");
        return;
    }
    struct record *record = study(context, found->definition, found->name, survey->options->search);
    if (!record)
        return;
    long long align = clang_Type_getAlignOf(found->type);
    if (align != clang_Type_getAlignOf(clang_getCursorType(found->definition)))
        record->layout.align = (uint64_t)align;
    g_ptr_array_add(survey->records, record);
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
    model_init(model, old.toolchain, old.questions, old.directives);
    model_clear(&old);
    describe_all(model, found);
}

static void study_unit(struct survey *survey, const Unit *unit, const struct directives *directives)
{
    g_autoptr(GArray) found =
        finder_search(unit->tu, survey->path, survey->options, survey->matched, survey->pool);
    struct questions questions;
    struct context context = {.survey = survey};
    questions_init(&questions);
    model_init(&context.model, survey->toolchain, &questions, directives);
    describe_all(&context.model, found);
    /* A record is checked only once its members are settled, so answers can raise new questions. */
    if (questions.answers->len) {
        questions_answer(&questions, unit, survey->path, survey->text, survey->toolchain);
        describe_afresh(&context.model, found);
    }
    for (guint asked = 0; asked < g_hash_table_size(questions.packs);) {
        asked = g_hash_table_size(questions.packs);
        pragmas_reveal(questions.packs, unit, survey->path, survey->text, survey->toolchain->flags);
        describe_afresh(&context.model, found);
    }
    model_adopt_usual_compiler(&context.model, survey->options->pack);

    sources_init(&context.sources, unit->tu);
    for (guint i = 0; i < found->len; i++)
        study_found(&context, &g_array_index(found, struct found, i));
    sources_clear(&context.sources);
    model_clear(&context.model);
    questions_clear(&questions);
}

void survey_run(struct survey *survey)
{
    survey->pool = pool_new();
    survey->records = g_ptr_array_new();
    survey->messages = g_string_new(NULL);
    survey->matched = POOL_NEW(survey->pool, bool, survey->options->types->len);

    g_auto(Unit) unit = encoding_parse(survey->path, survey->text, survey->toolchain->flags,
                                       survey->toolchain->charset);
    struct directives directives = {0};
    if (unit.tu && survey->toolchain->usual.rules == SNUG_RULES_GCC)
        directives_adopt_gcc(&directives, &unit, survey->path, survey->text,
                             survey->toolchain->flags);
    survey->failed = !unit_diagnose(&unit, survey->messages);
    if (!survey->failed)
        study_unit(survey, &unit, &directives);
    directives_clear(&directives);
    g_string_free(g_steal_pointer(&survey->text), TRUE);
}
