#include "read/directives.h"

#include "common/scratch.h"
#include "read/cursor.h"
#include "read/source.h"
#include <string.h>

struct scan {
    struct directives *directives;
    struct sources sources;
    GRegex *mention; /* spares most files from being split into tokens */
    GPtrArray *files;
    GString *flags; /* one on each line */
};

static bool is_in_word(char letter)
{
    return g_ascii_isalnum(letter) || letter == '_' || letter == '$';
}

/* Steps `*at` over the next word before `end`. NULL if there is none. */
static char *next_word(const char **at, const char *end)
{
    while (*at < end && !is_in_word(**at))
        ++*at;
    const char *start = *at;
    while (*at < end && is_in_word(**at))
        ++*at;
    return *at > start ? g_strndup(start, (gsize)(*at - start)) : NULL;
}

static void read_definitions(GHashTable *macros, const char *pattern, const char *text, size_t size)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(regex, text, (gssize)size, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        char *name = g_match_info_fetch(match, 1);
        g_autofree char *body = g_match_info_fetch(match, 2);
        g_hash_table_insert(macros, name,
                            g_strjoin(" ", body, g_hash_table_lookup(macros, name), NULL));
    }
}

/* Definitions that are never reached count too. Each use of the table can afford that. */
static void read_macros(struct scan *scan)
{
    if (scan->directives->macros)
        return;
    GHashTable *macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    scan->directives->macros = macros;
    read_definitions(macros, "^(?:-D|--define-macro)[=\\s]*([\\w$]+)(.*)", scan->flags->str,
                     scan->flags->len);
    for (guint i = 0; i < scan->files->len; i++) {
        size_t size = 0;
        const char *text = clang_getFileContents(scan->sources.tu, scan->files->pdata[i], &size);
        if (text)
            read_definitions(macros, "#\\s*define\\s+([\\w$]+)((?:.*\\\\\\R)*.*)", text, size);
    }
}

/* The end of the next word that may be a macro, as the compiler's own __NAME__ is; or NULL. */
static const char *next_macro(struct scan *scan, const char *at, const char *end)
{
    while (at < end) {
        g_autofree char *word = next_word(&at, end);
        if (!word || g_ascii_isdigit(*word) || g_str_equal(word, "push") ||
            g_str_equal(word, "pop") || g_str_equal(word, "__VA_ARGS__"))
            continue;
        read_macros(scan);
        if (g_str_has_prefix(word, "__") || g_hash_table_contains(scan->directives->macros, word))
            return at;
    }
    return NULL;
}

/* As in PRAGMA(pack(N)), where only the depth of the macros decides whether N is expanded. */
static void note_built_pragma(struct scan *scan, const char *arguments)
{
    read_macros(scan);
    scan->directives->has_pack = true;
    if (next_macro(scan, arguments, arguments + strcspn(arguments, ")")))
        scan->directives->hides_macro = true;
}

static bool is_macro(struct scan *scan, const struct source *source, unsigned token)
{
    struct token found = source->tokens[token];
    return next_macro(scan, source->text + found.start, source->text + found.end);
}

/* The file with a suffix on each macro in a #pragma pack, or NULL if it has none. */
static GString *rename_macros(struct scan *scan, CXFile file)
{
    size_t size = 0;
    const char *text = clang_getFileContents(scan->sources.tu, file, &size);
    if (!text || !g_regex_match_full(scan->mention, text, (gssize)size, 0, 0, NULL, NULL))
        return NULL;
    g_autoptr(GRegex) quoted = g_regex_new("^L?\"\\s*pack\\s*\\(", G_REGEX_RAW, 0, NULL);
    const struct source *source = sources_get(&scan->sources, file);
    g_autoptr(GString) renamed = g_string_new(NULL);
    const char *copied = text;
    for (unsigned i = 2; i < source->count; i++) {
        struct token token = source->tokens[i];
        const char *at = text + token.start;
        const char *end = text + token.end;
        if (token.directive && source_is(source, token.directive, "pragma") &&
            source_is(source, token.directive + 1, "pack")) {
            at = token.is_comment || i <= token.directive + 1 ? end : at;
        } else if (g_regex_match_full(quoted, at, end - at, 0, 0, NULL, NULL)) {
            read_macros(scan);
            at = strchr(at, '(');
        } else {
            if (source_is(source, i, "pack") && source_is(source, i + 1, "(") &&
                (token.directive ||
                 (source_is(source, i - 1, "(") && is_macro(scan, source, i - 2))) &&
                !source_is(source, i - 2, "__pragma"))
                note_built_pragma(scan, end);
            continue;
        }
        scan->directives->has_pack = true;
        for (; (at = next_macro(scan, at, end)); copied = at)
            g_string_append(g_string_append_len(renamed, copied, at - copied), "_unexpanded");
    }
    if (copied == text)
        return NULL;
    return g_string_append_len(g_steal_pointer(&renamed), copied, text + size - copied);
}

static void collect_file(CXFile file, CXSourceLocation *stack G_GNUC_UNUSED,
                         unsigned depth G_GNUC_UNUSED, CXClientData data)
{
    struct scan *scan = data;
    if (!g_ptr_array_find(scan->files, file, NULL))
        g_ptr_array_add(scan->files, file);
}

void directives_adopt_gcc(struct directives *directives, Unit *unit, const char *path,
                          GString *text, const GPtrArray *flags)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GString) lines = g_string_new(NULL);
    g_autoptr(GRegex) mention =
        g_regex_new("\\bpack\\s*[(/\\\\]", G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    struct scan scan = {
        .directives = directives, .mention = mention, .files = files, .flags = lines};
    directives->nested =
        g_regex_new("#\\s*(pragma|include)", G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    directives->texts = g_hash_table_new(NULL, NULL);
    sources_init(&scan.sources, unit->tu);
    clang_getInclusions(unit->tu, collect_file, &scan);
    for (guint i = 0; i < flags->len; i++)
        g_string_append_printf(lines, "%s\n", (const char *)flags->pdata[i]);
    for (const char *at = lines->str; (at = strstr(at, "pack("));)
        note_built_pragma(&scan, at += strlen("pack("));

    g_autoptr(GPtrArray) scratch = scratch_new();
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(struct CXUnsavedFile));
    bool changed = false;
    for (guint i = 0; i < files->len; i++) {
        g_autoptr(GString) renamed = rename_macros(&scan, files->pdata[i]);
        if (!renamed)
            continue;
        changed = true;
        if (clang_File_isEqual(files->pdata[i], clang_getFile(unit->tu, path))) {
            g_string_append_len(g_string_truncate(text, 0), renamed->str, (gssize)renamed->len);
            continue;
        }
        struct CXUnsavedFile edit = {
            scratch_keep(scratch, take_string(clang_getFileName(files->pdata[i]))),
            scratch_keep(scratch, g_memdup2(renamed->str, renamed->len)), renamed->len};
        g_array_append_val(edits, edit);
    }
    sources_clear(&scan.sources);
    if (changed) {
        g_auto(Unit) old = *unit;
        *unit = unit_parse_again(&old, path, text, flags, edits);
    }
}

void directives_clear(struct directives *directives)
{
    g_clear_pointer(&directives->macros, g_hash_table_unref);
    g_clear_pointer(&directives->texts, g_hash_table_unref);
    g_clear_pointer(&directives->nested, g_regex_unref);
}

static bool leads_to_pragma(GHashTable *macros, GHashTable *seen, const char *at, const char *end)
{
    for (char *word; (word = next_word(&at, end));) {
        if (!g_hash_table_add(seen, word))
            continue;
        if (g_str_equal(word, "_Pragma"))
            return true;
        const char *body = g_hash_table_lookup(macros, word);
        if (body && leads_to_pragma(macros, seen, body, body + strlen(body)))
            return true;
    }
    return false;
}

bool directives_may_repack(const struct directives *directives, CXCursor record)
{
    if (!directives->has_pack)
        return false;
    CXFile file;
    CXFile last_file;
    CXSourceRange extent = clang_getCursorExtent(record);
    unsigned start = location_offset(clang_getRangeStart(extent), &file);
    unsigned end = location_offset(clang_getRangeEnd(extent), &last_file);
    if (!file)
        return false;
    if (file != last_file || end < start)
        return true;
    const char *text = g_hash_table_lookup(directives->texts, file);
    if (!text) {
        text = clang_getFileContents(clang_Cursor_getTranslationUnit(record), file, NULL);
        g_hash_table_insert(directives->texts, file, (void *)(guintptr)text);
    }
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return g_regex_match_full(directives->nested, text + start, end - start, 0, 0, NULL, NULL) ||
           (directives->macros &&
            leads_to_pragma(directives->macros, seen, text + start, text + end));
}

struct search {
    const struct directives *directives;
    GHashTable *seen;
};

static enum CXChildVisitResult find_repacked(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                             CXClientData data)
{
    struct search *search = data;
    if (clang_isDeclaration(cursor.kind) && clang_getCursorType(cursor).kind == CXType_Pointer)
        return CXChildVisit_Continue;
    CXCursor used = clang_getCursorDefinition(cursor);
    if (clang_isDeclaration(used.kind) && g_hash_table_add(search->seen, cursor_key(used)) &&
        ((cursor_is_record(used) && directives_may_repack(search->directives, used)) ||
         clang_visitChildren(used, find_repacked, search)))
        return CXChildVisit_Break;
    return clang_isDeclaration(cursor.kind) ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

bool directives_may_mislead(const struct directives *directives, CXCursor declaration)
{
    if (!directives->has_pack)
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) children = cursor_children(declaration);
    struct search search = {directives, seen};
    for (guint i = 0; i < children->len; i++) {
        CXCursor child = CURSOR_AT(children, i);
        if ((clang_isExpression(child.kind) || child.kind == CXCursor_CXXBaseSpecifier) &&
            (find_repacked(child, declaration, &search) == CXChildVisit_Break ||
             clang_visitChildren(child, find_repacked, &search)))
            return true;
    }
    return false;
}
