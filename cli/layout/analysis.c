#include "analysis.h"

#include "common/text.h"
#include "read/build.h"
#include "read/cursor.h"
#include "read/debug_info.h"
#include "read/fit.h"
#include "read/ignoring.h"
#include "read/parsed_records.h"
#include "rewrite/adviser.h"
#include "rewrite/ordering.h"
#include <string.h>

struct study {
    struct analysis *analysis;
    const struct options *options;
    struct syntax syntax; /* all zeros until it is needed */
    GHashTable *templates;
    unsigned fits;
    bool may_skim;
};

static bool wants_advice(const struct options *options)
{
    return options->reorder || options->check || options->summary;
}

static void refit(struct study *study)
{
    fit_records(study->analysis->records, ++study->fits, study->analysis->scratch);
}

/* With no packing anywhere, alignments follow from the members, and nothing need be asked. */
static void settle_alignments(struct study *study, bool may_pack)
{
    struct analysis *analysis = study->analysis;
    const struct input *input = &analysis->input;
    bool is_in_doubt = may_pack;
    for (guint i = 0; i < analysis->records->len; i++) {
        const struct debug_record *read = analysis->records->pdata[i];
        const struct fit *fit = &read->record.fit;
        is_in_doubt |= read->has_odd_types || !fit->rules || fit->is_loose || fit->type.pack ||
                       fit->type.packed || fit->rules->unnamed_bit_fields_align;
    }
    if (!is_in_doubt)
        return;
    if (input->toolchain) {
        build_ask_alignments(input, analysis->records);
        refit(study);
    }
    for (guint i = 0; i < analysis->records->len; i++) {
        struct debug_record *read = analysis->records->pdata[i];
        read->record.align_is_inferred = !read->known_align && !read->typedef_align;
    }
}

/* Parsing takes as long as compiling, so in a project it is kept for where it can tell more. */
static bool needs_syntax(const struct study *study, const GPtrArray *records)
{
    g_autoptr(GPtrArray) scratch = scratch_new();
    for (guint i = 0; i < records->len; i++) {
        struct record *record = records->pdata[i];
        const struct advice *advice = ordering_advise(record, study->options, nullptr, scratch);
        if (!advice || advice->best.moved || record->unsupported || record->fit.is_loose ||
            record_has_bit_fields(record))
            return true;
    }
    return false;
}

static void note_template(struct analysis *analysis, const struct found *found)
{
    unsigned line;
    clang_getExpansionLocation(clang_getCursorLocation(found->definition), nullptr, &line, nullptr,
                               nullptr);
    text_append_lines(analysis->messages,
                      "%s:%u: note: %s is a template, and only its instances have a layout",
                      analysis->input.path, line, found->name);
}

/* A compiler describes no template that lacks instances, no type in a function that it drops, and
 * no unused alias of an instance. `uses` gets code that makes it describe the last of those. */
static void add_undescribed(struct study *study, GString *uses)
{
    struct analysis *analysis = study->analysis;
    struct selection selection = analysis->selection;
    selection.matched = SCRATCH_NEW(analysis->scratch, bool, study->options->types->len);
    g_autoptr(GArray) found = finder_search(study->syntax.unit.tu, &selection, analysis->scratch);
    g_autoptr(GArray) locals = g_array_new(FALSE, FALSE, sizeof(struct found));
    g_autoptr(GHashTable) described = g_hash_table_new(nullptr, nullptr);
    for (guint i = 0; i < analysis->records->len; i++) {
        const struct record *record = analysis->records->pdata[i];
        const CXCursor *pattern = g_hash_table_lookup(study->templates, record);
        if (record->syntax || pattern)
            g_hash_table_add(described,
                             cursor_key(pattern ? *pattern : record->syntax->definition));
    }
    for (guint i = 0; i < found->len; i++) {
        const struct found *each = &g_array_index(found, struct found, i);
        enum CXCursorKind scope = clang_getCursorSemanticParent(each->definition).kind;
        bool is_local = scope == CXCursor_FunctionDecl || scope == CXCursor_CXXMethod;
        if (g_hash_table_contains(described, cursor_key(each->definition)))
            continue;
        if (each->is_template)
            note_template(analysis, each);
        else if (is_local)
            g_array_append_vals(locals, each, 1);
        else if (each->type.kind == CXType_Typedef && !strchr(each->name, '('))
            g_string_append_printf(uses, "\n__attribute__((__used__)) static %s *snug_use_%u;",
                                   each->name, i);
        if (each->is_template || is_local)
            selection_names(&analysis->selection,
                            strchr(each->name, ' ') ? strchr(each->name, ' ') + 1 : each->name,
                            cursor_keyword(each->definition));
    }
    if (locals->len && !unit_has_own_errors(&study->syntax.unit))
        parsed_records_read(&study->syntax, locals, &analysis->selection, analysis->scratch,
                            analysis->records, analysis->messages);
}

static bool has_found_all(const struct study *study)
{
    for (guint i = 0; i < study->options->types->len; i++)
        if (!study->analysis->selection.matched[i])
            return false;
    return true;
}

static void *parse(void *study)
{
    struct study *of = study;
    syntax_parse(&of->syntax, &of->analysis->input, of->may_skim);
    return nullptr;
}

/* A named file is always parsed too, so that goes on while it is compiled, unless its text is first
 * to be converted. */
static bool read_compiled(struct study *study)
{
    struct analysis *analysis = study->analysis;
    const struct toolchain *toolchain = analysis->input.toolchain;
    bool parses = analysis->selection.named && toolchain->libclang.command && !toolchain->charset;
    GThread *parser = parses ? g_thread_new("parser", parse, study) : nullptr;
    g_autoptr(GString) errors = g_string_new(nullptr);
    bool may_pack;
    g_autoptr(Temporary) object = build_object(&analysis->input, &may_pack, errors);
    if (object) {
        /* A file that declares nothing has no debug information, which is no fault. */
        debug_info_read(object, toolchain, &analysis->selection, analysis->scratch,
                        analysis->records);
        refit(study);
        settle_alignments(study, may_pack);
    } else {
        text_append_lines(analysis->messages, "%s", errors->str);
    }
    if (parser)
        g_thread_join(parser);
    study->may_skim = !may_pack && !analysis->selection.named && !study->options->all &&
                      !study->options->types->len;
    return object != nullptr;
}

static bool study_compiled(struct study *study, bool may_repeat)
{
    struct analysis *analysis = study->analysis;
    struct input *input = &analysis->input;
    if (!read_compiled(study))
        return false;
    g_autoptr(GPtrArray) all = records_with_inner(analysis->records);
    if (!input->toolchain->libclang.command ||
        !(analysis->selection.named || needs_syntax(study, all)))
        return true;
    if (!study->syntax.input)
        parse(study);
    if (!study->syntax.unit.tu)
        return true;
    syntax_match(&study->syntax, all, study->templates);
    for (guint i = 0; i < all->len; i++) {
        struct debug_record *read = all->pdata[i];
        read->record.has_constructors |=
            read->is_cxx && (read->record.syntax || g_hash_table_contains(study->templates, read));
        if (read->record.syntax)
            fit_adopt_syntax(read, analysis->scratch);
    }
    refit(study);
    g_autoptr(GString) uses = g_string_new(nullptr);
    if (analysis->selection.named)
        add_undescribed(study, uses);
    if (may_repeat && uses->len && !has_found_all(study)) {
        g_string_append_printf(input->text, "\n%s\n", uses->str);
        input->needs_copy = true;
        g_ptr_array_set_size(analysis->records, 0);
        syntax_clear(&study->syntax);
        return study_compiled(study, false);
    }
    return unit_check_comments(&study->syntax.unit, analysis->messages);
}

static bool study_parsed(struct study *study)
{
    struct analysis *analysis = study->analysis;
    parse(study);
    if (!unit_diagnose(&study->syntax.unit, analysis->messages))
        return false;
    g_autoptr(GArray) found =
        finder_search(study->syntax.unit.tu, &analysis->selection, analysis->scratch);
    for (guint i = 0; i < found->len; i++)
        if (g_array_index(found, struct found, i).is_template)
            note_template(analysis, &g_array_index(found, struct found, i));
    return parsed_records_read(&study->syntax, found, &analysis->selection, analysis->scratch,
                               analysis->records, analysis->messages);
}

static bool study_source(struct study *study)
{
    struct input *input = &study->analysis->input;
    const struct toolchain *toolchain = input->toolchain;
    g_autoptr(GError) error = nullptr;
    if (!input_load(input, &error)) {
        text_append_lines(study->analysis->messages, "snug layout: %s", error->message);
        return false;
    }
    if (toolchain->compiler.command ? study_compiled(study, true) : study_parsed(study))
        return true;
    bool may_be_cxx = !toolchain->is_cxx && !g_str_has_suffix(input->path, ".c");
    text_append_lines(study->analysis->messages, "snug layout: %s does not compile as %s for %s%s",
                      input->path, toolchain->is_cxx ? "C++" : "C", toolchain->name,
                      may_be_cxx ? " (if it is C++, add -- -x c++)" : "");
    return false;
}

static bool study_object(struct study *study)
{
    struct analysis *analysis = study->analysis;
    const char *trouble = debug_info_read(analysis->input.path, nullptr, &analysis->selection,
                                          analysis->scratch, analysis->records);
    if (trouble)
        text_append_lines(analysis->messages, "snug layout: %s: %s", analysis->input.path, trouble);
    refit(study);
    settle_alignments(study, true);
    return !trouble;
}

void analysis_run(struct analysis *analysis)
{
    const struct options *options = analysis->selection.options;
    struct input *input = &analysis->input;
    analysis->scratch = scratch_new();
    analysis->records = g_ptr_array_new();
    analysis->messages = g_string_new(nullptr);
    analysis->selection.matched = SCRATCH_NEW(analysis->scratch, bool, options->types->len);

    g_autoptr(GHashTable) templates = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    struct study study = {.analysis = analysis, .options = options, .templates = templates};
    analysis->failed = !(input->toolchain ? study_source(&study) : study_object(&study));
    if (analysis->failed)
        g_ptr_array_set_size(analysis->records, 0);
    ignoring_mark(analysis->records, input->toolchain ? input : nullptr);
    g_autoptr(GPtrArray) all = records_with_inner(analysis->records);
    if (wants_advice(options))
        adviser_run(all, study.syntax.unit.tu ? &study.syntax : nullptr, templates,
                    &analysis->selection, analysis->scratch);
    syntax_clear(&study.syntax);
    if (input->text)
        g_string_free(g_steal_pointer(&input->text), TRUE);
}
