#include "read/syntax.h"

#include "common/text.h"
#include "read/cursor.h"
#include "read/edit.h"
#include "read/encoding.h"
#include "read/flags.h"
#include <string.h>

static Unit parse_edited(const struct input *input, const Unit *original, const GPtrArray *flags,
                         const GArray *edits)
{
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(struct CXUnsavedFile));
    g_autoptr(GHashTable) done = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) scratch = scratch_new();
    const char *main_path = path_resolve(input->path, input->directory);
    g_autoptr(GString) main_text =
        edits_apply(edits, input->text->str, input->text->len, main_path, input->directory);
    for (guint i = 0; i < edits->len; i++) {
        const char *path = g_array_index(edits, struct edit, i).path;
        if (g_str_equal(path, main_path) || !g_hash_table_add(done, (void *)(guintptr)path))
            continue;
        size_t size = 0;
        const char *text =
            clang_getFileContents(original->tu, clang_getFile(original->tu, path), &size);
        GString *edited = edits_apply(edits, text, size, path, input->directory);
        struct CXUnsavedFile file = {path, edited->str, edited->len};
        scratch_keep(scratch, g_string_free(edited, FALSE));
        g_array_append_val(files, file);
    }
    return unit_parse_again(original, input->path, main_text, flags, files);
}

static GPtrArray *begin(struct syntax *syntax, const struct input *input)
{
    syntax->input = input;
    constants_init(&syntax->constants, input->toolchain->is_cxx);
    model_init(&syntax->model, input->toolchain, &syntax->constants);
    GPtrArray *flags = input_libclang_flags(input);
    if (input->toolchain->compiler.command)
        flags_add(flags, "-ferror-limit=0");
    return flags;
}

void syntax_parse(struct syntax *syntax, const struct input *input, bool may_skim)
{
    g_autoptr(GPtrArray) flags = begin(syntax, input);
    const char *charset = input->toolchain->charset;
    syntax->unit = may_skim && input->toolchain->is_cxx && !charset && !input->needs_copy
                       ? unit_skim(input->path, flags)
                       : encoding_parse(input->path, input->text, flags, charset);
}

void syntax_parse_edited(struct syntax *syntax, const struct syntax *original, const GArray *edits)
{
    g_autoptr(GPtrArray) flags = begin(syntax, original->input);
    syntax->unit = parse_edited(original->input, &original->unit, flags, edits);
}

void syntax_clear(struct syntax *syntax)
{
    if (!syntax->input)
        return;
    model_clear(&syntax->model);
    constants_clear(&syntax->constants);
    unit_clear(&syntax->unit);
    *syntax = (struct syntax){};
}

void syntax_describe(struct syntax *syntax, const GArray *definitions)
{
    for (guint i = 0; i < definitions->len; i++)
        model_describe(&syntax->model, CURSOR_AT(definitions, i));
    if (!constants_evaluate(&syntax->constants, &syntax->unit, syntax->input))
        return;
    /* Earlier descriptions stay valid, for the records that point to them. */
    g_hash_table_remove_all(syntax->model.records);
    for (guint i = 0; i < definitions->len; i++)
        model_describe(&syntax->model, CURSOR_AT(definitions, i));
}

/* Compilers disagree on where a definition starts, and many have no name. So one is known by its
 * file and its members, and then by how near it is. */
enum { NEARBY_LINES = 8 };

struct match {
    struct record *record;
    CXCursor cursor;
    unsigned distance;
    struct match *next; /* with the same key and line */
};

struct matcher {
    GHashTable *wanted; /* from a key, to a table from a line to its matches */
    const char *directory;
};

static char *key_of_record(const struct record *record)
{
    GString *key = g_string_new(record->path);
    for (size_t i = record->base_count; i < record->member_count; i++)
        g_string_append_printf(key, " %s", record->members[i].name);
    return g_string_free(key, FALSE);
}

static char *key_of_cursor(CXCursor definition, const char *path)
{
    GString *key = g_string_new(path);
    g_autoptr(GArray) parts =
        cursor_is_record(definition) ? cursor_fields(definition) : cursor_children(definition);
    for (guint i = 0; i < parts->len; i++) {
        CXCursor part = CURSOR_AT(parts, i);
        g_autofree char *name = cursor_name(part);
        bool is_anonymous = cursor_is_record(part) && clang_Cursor_isAnonymousRecordDecl(part);
        if (is_anonymous ||
            (part.kind == CXCursor_FieldDecl && (*name || !clang_Cursor_isBitField(part))))
            g_string_append_printf(key, " %s", name);
    }
    return g_string_free(key, FALSE);
}

static void consider(struct matcher *matcher, CXCursor definition)
{
    CXString name;
    unsigned line;
    clang_getPresumedLocation(clang_getCursorLocation(definition), &name, &line, nullptr);
    g_autofree char *file = take_string(name);
    g_autofree char *key = key_of_cursor(definition, path_resolve(file, matcher->directory));
    g_autofree char *tag = cursor_name(definition);
    GHashTable *by_line = g_hash_table_lookup(matcher->wanted, key);
    for (unsigned near = line - MIN(line, NEARBY_LINES); by_line && near <= line + NEARBY_LINES;
         near++)
        for (struct match *match = g_hash_table_lookup(by_line, GUINT_TO_POINTER(near)); match;
             match = match->next) {
            unsigned distance =
                2 * (MAX(near, line) - MIN(near, line)) + !strstr(match->record->name, tag);
            if (distance < match->distance)
                *match = (struct match){match->record, definition, distance, match->next};
        }
}

static enum CXChildVisitResult visit(CXCursor cursor, [[maybe_unused]] CXCursor parent,
                                     CXClientData matcher)
{
    bool is_template = cursor.kind == CXCursor_ClassTemplate ||
                       cursor.kind == CXCursor_ClassTemplatePartialSpecialization;
    if ((cursor_is_record(cursor) || is_template) && clang_isCursorDefinition(cursor))
        consider(matcher, cursor);
    return (clang_isStatement(cursor.kind) || clang_isExpression(cursor.kind)) &&
                   clang_Location_isInSystemHeader(clang_getCursorLocation(cursor))
               ? CXChildVisit_Continue
               : CXChildVisit_Recurse;
}

static bool is_in_template(CXCursor cursor)
{
    for (; clang_isDeclaration(cursor.kind); cursor = clang_getCursorSemanticParent(cursor))
        if (cursor.kind == CXCursor_ClassTemplate || cursor.kind == CXCursor_FunctionTemplate ||
            cursor.kind == CXCursor_ClassTemplatePartialSpecialization)
            return true;
    return false;
}

void syntax_match(struct syntax *syntax, const GPtrArray *records, GHashTable *templates)
{
    g_autoptr(GHashTable) wanted =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    g_autofree struct match *matches = g_new(struct match, records->len);
    for (guint i = 0; i < records->len; i++) {
        struct record *record = records->pdata[i];
        g_autofree char *key = key_of_record(record);
        GHashTable *by_line = g_hash_table_lookup(wanted, key);
        if (!by_line)
            g_hash_table_insert(wanted, g_steal_pointer(&key),
                                by_line = g_hash_table_new(nullptr, nullptr));
        void *line = GUINT_TO_POINTER(record->line);
        matches[i] = (struct match){record, clang_getNullCursor(), G_MAXUINT,
                                    g_hash_table_lookup(by_line, line)};
        g_hash_table_insert(by_line, line, &matches[i]);
    }
    struct matcher matcher = {wanted, syntax->input->directory};
    clang_visitChildren(clang_getTranslationUnitCursor(syntax->unit.tu), visit, &matcher);

    g_autoptr(GArray) definitions = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    g_autoptr(GPtrArray) matched = g_ptr_array_new();
    for (guint i = 0; i < records->len; i++) {
        const struct match *match = &matches[i];
        if (is_in_template(match->cursor)) {
            g_hash_table_insert(templates, match->record,
                                g_memdup2(&match->cursor, sizeof(CXCursor)));
        } else if (!clang_Cursor_isNull(match->cursor)) {
            g_array_append_val(definitions, match->cursor);
            g_ptr_array_add(matched, match->record);
        }
    }
    /* Later debug information has the values that libclang would have to evaluate. */
    if (!syntax->input->toolchain->compiler.traits.has_dwarf_5)
        syntax_describe(syntax, definitions);
    for (guint i = 0; i < matched->len; i++)
        ((struct record *)matched->pdata[i])->syntax =
            model_describe(&syntax->model, CURSOR_AT(definitions, i));
}
