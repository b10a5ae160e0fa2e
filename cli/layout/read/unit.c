#include "read/unit.h"

#include "common/text.h"
#include "read/cursor.h"
#include "read/flags.h"
#include <string.h>

#define MULTI_LINE_COMMENT "multi-line // comment"

Unit unit_skim(const char *path, const GPtrArray *flags)
{
    Unit unit = {.index = clang_createIndex(false, false), .edited = flags_new()};
    /* Only the indexer can skip the system's function bodies and keep the others. */
    IndexerCallbacks none = {};
    CXIndexAction action = clang_IndexAction_create(unit.index);
    clang_indexSourceFile(action, nullptr, &none, sizeof none, CXIndexOpt_SkipParsedBodiesInSession,
                          path, (const char *const *)flags->pdata, (int)flags->len, nullptr, 0,
                          &unit.tu, CXTranslationUnit_KeepGoing);
    clang_IndexAction_dispose(action);
    return unit;
}

Unit unit_parse(const char *path, const GString *text, const GPtrArray *flags, const GArray *edits)
{
    struct CXUnsavedFile own = {path, text->str, text->len};
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof own);
    g_array_append_val(files, own);
    if (edits)
        g_array_append_vals(files, edits->data, edits->len);

    Unit unit = {.index = clang_createIndex(false, false), .edited = flags_new()};
    for (guint i = 0; edits && i < edits->len; i++)
        g_ptr_array_add(unit.edited,
                        g_strdup(g_array_index(edits, struct CXUnsavedFile, i).Filename));
    /* #pragma pack shows only as an implicit attribute. */
    unit.tu = clang_parseTranslationUnit(
        unit.index, path, (const char *const *)flags->pdata, (int)flags->len, (void *)files->data,
        files->len,
        CXTranslationUnit_VisitImplicitAttributes |
            (flags_value(flags, "-ferror-limit=0") ? CXTranslationUnit_KeepGoing : 0));
    return unit;
}

Unit unit_parse_again(const Unit *unit, const char *path, const GString *text,
                      const GPtrArray *flags, const GArray *edits)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct CXUnsavedFile));
    for (guint i = 0; i < unit->edited->len; i++) {
        const char *name = unit->edited->pdata[i];
        size_t size = 0;
        const char *contents =
            clang_getFileContents(unit->tu, clang_getFile(unit->tu, name), &size);
        struct CXUnsavedFile edit = {name, contents, size};
        if (contents)
            g_array_append_val(all, edit);
    }
    if (edits)
        g_array_append_vals(all, edits->data, edits->len);
    return unit_parse(path, text, flags, all);
}

void unit_clear(Unit *unit)
{
    g_ptr_array_unref(unit->edited);
    clang_disposeTranslationUnit(unit->tu);
    clang_disposeIndex(unit->index);
}

static void append_diagnostic(GString *messages, CXDiagnostic diagnostic)
{
    g_autofree char *line =
        take_string(clang_formatDiagnostic(diagnostic, clang_defaultDiagnosticDisplayOptions()));
    text_append_lines(messages, "%s", line);
    CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(notes); i++)
        append_diagnostic(messages, clang_getDiagnosticInSet(notes, i));
}

static bool is_error(CXDiagnostic diagnostic)
{
    return clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error;
}

static bool bears_on_layout(CXDiagnostic diagnostic)
{
    g_autofree char *text = take_string(clang_getDiagnosticSpelling(diagnostic));
    return text_matches(text, "*#pragma pack*ignor*|*#pragma pack*to be*");
}

/* In GBK, Big5 and Shift-JIS a character can end in the byte of a backslash. At the end of a //
 * comment it hides the next line from a compiler that does not know the encoding. */
static bool may_lose_a_line(const Unit *unit, CXDiagnostic diagnostic)
{
    g_autofree char *message = take_string(clang_getDiagnosticSpelling(diagnostic));
    if (!g_str_equal(message, MULTI_LINE_COMMENT))
        return false;
    CXFile file;
    size_t size;
    unsigned backslash = location_offset(clang_getDiagnosticLocation(diagnostic), &file);
    const char *text = clang_getFileContents(unit->tu, file, &size);
    const char *next = text + backslash + strcspn(text + backslash, "\n");
    next += *next == '\n';
    bool is_blank = strspn(next, " \t\r") == strcspn(next, "\n");
    return !is_blank && (guchar)text[backslash - 1] >= 0x80 &&
           !g_utf8_validate_len(text, size, nullptr);
}

bool unit_diagnose(const Unit *unit, GString *messages)
{
    if (!unit->tu) {
        g_string_append(messages, "error: the compiler could not start with these flags\n");
        return false;
    }
    bool compiled = true;
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit->tu);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        compiled &= !is_error(diagnostic);
        if (is_error(diagnostic) || bears_on_layout(diagnostic))
            append_diagnostic(messages, diagnostic);
    }
    return unit_check_comments(unit, messages) && compiled;
}

bool unit_check_comments(const Unit *unit, GString *messages)
{
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit->tu);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); i++)
        if (may_lose_a_line(unit, clang_getDiagnosticInSet(all, i))) {
            append_diagnostic(messages, clang_getDiagnosticInSet(all, i));
            g_string_append(messages,
                            "error: whether that comment hides the next line depends on the "
                            "encoding; name it, as in -- -finput-charset=GBK\n");
            return false;
        }
    return true;
}

bool unit_has_own_errors(const Unit *unit)
{
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit->tu);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        if (is_error(diagnostic) &&
            !clang_Location_isInSystemHeader(clang_getDiagnosticLocation(diagnostic)))
            return true;
    }
    return false;
}

struct constants {
    const char *prefix;
    uint64_t *values;
    size_t count;
};

static enum CXChildVisitResult read_constant(CXCursor cursor, [[maybe_unused]] CXCursor parent,
                                             CXClientData data)
{
    if (!clang_Location_isFromMainFile(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    if (cursor.kind != CXCursor_VarDecl)
        return CXChildVisit_Recurse;
    struct constants *constants = data;
    g_autofree char *name = cursor_name(cursor);
    if (!g_str_has_prefix(name, constants->prefix))
        return CXChildVisit_Continue;
    guint64 number = g_ascii_strtoull(name + strlen(constants->prefix), nullptr, 10);
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (result && clang_EvalResult_getKind(result) == CXEval_Int && number < constants->count &&
        !constants->values[number])
        constants->values[number] = clang_EvalResult_getAsUnsigned(result);
    clang_EvalResult_dispose(result);
    return CXChildVisit_Continue;
}

void unit_read_constants(const Unit *unit, const char *prefix, uint64_t *values, size_t count)
{
    struct constants constants = {prefix, values, count};
    if (unit->tu)
        clang_visitChildren(clang_getTranslationUnitCursor(unit->tu), read_constant, &constants);
}
