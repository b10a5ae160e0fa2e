#include "read/cursor.h"

#include <string.h>

char *take_string(CXString string)
{
    const char *text = clang_getCString(string);
    char *copy = g_strdup(text ? text : "");
    clang_disposeString(string);
    return copy;
}

static enum CXChildVisitResult collect_child(CXCursor child, [[maybe_unused]] CXCursor parent,
                                             CXClientData array)
{
    g_array_append_val(array, child);
    return CXChildVisit_Continue;
}

GArray *cursor_children(CXCursor cursor)
{
    GArray *children = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    clang_visitChildren(cursor, collect_child, children);
    return children;
}

static enum CXVisitorResult collect_field(CXCursor field, CXClientData array)
{
    g_array_append_val(array, field);
    return CXVisit_Continue;
}

GArray *cursor_fields(CXCursor record)
{
    GArray *fields = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    clang_Type_visitFields(clang_getCursorType(record), collect_field, fields);
    return fields;
}

char *cursor_name(CXCursor cursor)
{
    char *name = take_string(clang_getCursorSpelling(cursor));
    /* libclang describes what has no name: "(anonymous at ...)". */
    if (strchr(name, '('))
        *name = '\0';
    return name;
}

char *cursor_qualified_name(CXCursor cursor)
{
    CXCursor scope = clang_getCursorSemanticParent(cursor);
    while (scope.kind == CXCursor_LinkageSpec || clang_Cursor_isInlineNamespace(scope))
        scope = clang_getCursorSemanticParent(scope);
    g_autofree char *name = cursor_name(cursor);
    g_autofree char *outer = scope.kind == CXCursor_Namespace ? cursor_qualified_name(scope)
                             : cursor_is_record(scope)
                                 ? take_string(clang_getTypeSpelling(clang_getCursorType(scope)))
                                 : nullptr;
    return g_strconcat(outer ? outer : "", outer ? "::" : "",
                       *name ? name : "(anonymous namespace)", nullptr);
}

char *cursor_print(CXCursor cursor)
{
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(cursor);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, true);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, true);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_AnonymousTagLocations, false);
    char *text = take_string(clang_getCursorPrettyPrinted(cursor, policy));
    clang_PrintingPolicy_dispose(policy);
    return text;
}

char *cursor_print_member(CXCursor field)
{
    g_autofree char *printed = g_strchomp(cursor_print(field));
    if (!strstr(printed, "(0x"))
        return g_steal_pointer(&printed);
    g_auto(GStrv) parts =
        g_regex_split_simple(" ?__attribute__\\(\\(\\w+\\(0x[^)]*\\)\\)\\)", printed, 0, 0);
    return g_strjoinv("", parts);
}

bool cursor_is_record(CXCursor cursor)
{
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl ||
           cursor.kind == CXCursor_ClassDecl;
}

const char *cursor_keyword(CXCursor record)
{
    if (record.kind == CXCursor_UnionDecl)
        return "union";
    return record.kind == CXCursor_ClassDecl ? "class" : "struct";
}

CXCursor cursor_of_record(CXType type)
{
    type = clang_getCanonicalType(type);
    return type.kind == CXType_Record ? clang_getCursorDefinition(clang_getTypeDeclaration(type))
                                      : clang_getNullCursor();
}

unsigned location_offset(CXSourceLocation location, CXFile *file)
{
    unsigned offset;
    clang_getFileLocation(location, file, nullptr, nullptr, &offset);
    return offset;
}
