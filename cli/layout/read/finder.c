#include "read/finder.h"

#include "common/text.h"
#include "read/cursor.h"
#include <string.h>

struct search {
    const struct selection *selection;
    Scratch *scratch;
    GHashTable *visited;
    GHashTable *listed;
    GHashTable *covered; /* from a CXFile to whether the selection covers it */
    GArray *found;
};

static bool lists_everything(const struct search *search)
{
    return search->selection->options->types->len == 0;
}

static void list(struct search *search, struct found found, const char *keyword)
{
    if (!g_hash_table_add(search->listed, cursor_key(found.definition)))
        return;
    found.name = SCRATCH_PRINTF(search->scratch, "%s%s%s", keyword ? keyword : "",
                                keyword ? " " : "", found.name);
    g_array_append_val(search->found, found);
}

static void consider_record(struct search *search, CXCursor record)
{
    const char *keyword = cursor_keyword(record);
    struct found found = {.definition = record, .type = clang_getCursorType(record)};
    g_autofree char *tag = cursor_name(record);
    g_autofree char *spelling = take_string(clang_getTypeSpelling(found.type));
    if (*tag) {
        bool has_keyword = g_str_has_prefix(spelling, keyword) && spelling[strlen(keyword)] == ' ';
        found.name = has_keyword ? spelling + strlen(keyword) + 1 : spelling;
        if (lists_everything(search) || selection_names(search->selection, found.name, keyword))
            list(search, found, keyword);
    } else if (lists_everything(search) && clang_Cursor_isAnonymous(record) &&
               !cursor_is_record(clang_getCursorLexicalParent(record))) {
        /* One inside a record is shown there, and one with a typedef under that name. */
        found.name = "(unnamed)";
        list(search, found, keyword);
    }
}

static void consider_typedef(struct search *search, CXCursor alias)
{
    CXType type = clang_getCursorType(alias);
    CXCursor record = cursor_of_record(type);
    if (!cursor_is_record(record) || clang_Type_getSizeOf(type) < 0)
        return;
    g_autofree char *name = cursor_qualified_name(alias);
    g_autofree char *record_name = take_string(clang_getTypeSpelling(clang_getCursorType(record)));
    if (lists_everything(search) ? g_str_equal(name, record_name)
                                 : selection_names(search->selection, name, nullptr))
        list(search, (struct found){.name = name, .definition = record, .type = type}, nullptr);
}

static void consider_template(struct search *search, CXCursor template)
{
    g_autofree char *name = cursor_name(template);
    if (lists_everything(search) || selection_names(search->selection, name, "struct"))
        list(search, (struct found){.name = name, .definition = template, .is_template = true},
             nullptr);
}

static bool is_covered(const struct search *search, CXCursor cursor)
{
    CXFile file;
    void *covered;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, nullptr, nullptr, nullptr);
    if (file && !g_hash_table_lookup_extended(search->covered, file, nullptr, &covered)) {
        g_autofree char *name = take_string(clang_getFileName(file));
        const char *path = path_resolve(name, search->selection->directory);
        covered = GINT_TO_POINTER(selection_covers(search->selection, path));
        g_hash_table_insert(search->covered, file, covered);
    }
    return file && covered;
}

static enum CXChildVisitResult visit(CXCursor cursor, [[maybe_unused]] CXCursor parent,
                                     CXClientData data)
{
    struct search *search = data;
    bool is_function = cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod;
    if (clang_isDeclaration(cursor.kind) &&
        (!is_covered(search, cursor) ||
         (is_function && clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))))
        return CXChildVisit_Continue;

    if (cursor_is_record(cursor)) {
        /* A definition is visited again under each declaration that it is part of. */
        if (!clang_isCursorDefinition(cursor) ||
            !g_hash_table_add(search->visited, cursor_key(cursor)))
            return CXChildVisit_Continue;
        if (clang_Type_getSizeOf(clang_getCursorType(cursor)) >= 0)
            consider_record(search, cursor);
    } else if (cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_TypeAliasDecl) {
        consider_typedef(search, cursor);
    } else if (cursor.kind == CXCursor_ClassTemplate) {
        if (clang_isCursorDefinition(cursor) &&
            clang_Location_isFromMainFile(clang_getCursorLocation(cursor)))
            consider_template(search, cursor);
        return CXChildVisit_Continue;
    } else if (cursor.kind == CXCursor_FunctionTemplate || cursor.kind == CXCursor_EnumDecl ||
               cursor.kind == CXCursor_ClassTemplatePartialSpecialization) {
        return CXChildVisit_Continue;
    }
    return CXChildVisit_Recurse;
}

GArray *finder_search(CXTranslationUnit tu, const struct selection *selection, Scratch *scratch)
{
    g_autoptr(GHashTable) covered = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GHashTable) visited = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GHashTable) listed = g_hash_table_new(nullptr, nullptr);
    struct search search = {
        .selection = selection,
        .covered = covered,
        .scratch = scratch,
        .visited = visited,
        .listed = listed,
        .found = g_array_new(FALSE, FALSE, sizeof(struct found)),
    };
    clang_visitChildren(clang_getTranslationUnitCursor(tu), visit, &search);
    return search.found;
}
