#include "read/classes.h"

#include "read/cursor.h"

/* libclang shows no children for an instance of a template, so its template stands in. */
static GArray *parts_of(CXCursor record)
{
    GArray *children = cursor_children(record);
    CXCursor template = clang_getCursorDefinition(clang_getSpecializedCursorTemplate(record));
    if (clang_Cursor_isNull(template))
        return children;
    g_autoptr(GArray) more = cursor_children(template);
    return g_array_append_vals(children, more->data, more->len);
}

/* A base that depends on a template's argument is unknown, so it may be virtual. */
static bool may_have_virtual_base(CXCursor record, GHashTable *cleared)
{
    if (!g_hash_table_add(cleared, cursor_key(record)))
        return false;
    g_autoptr(GArray) parts = parts_of(record);
    for (guint i = 0; i < parts->len; i++) {
        CXCursor part = CURSOR_AT(parts, i);
        if (part.kind != CXCursor_CXXBaseSpecifier)
            continue;
        CXCursor base = cursor_of_record(clang_getCursorType(part));
        if (clang_isVirtualBase(part) || !cursor_is_record(base) ||
            may_have_virtual_base(base, cleared))
            return true;
    }
    return false;
}

struct class_traits class_traits_of(CXCursor record)
{
    bool has_bases = false;
    bool has_vtable = false;
    g_autoptr(GArray) parts = parts_of(record);
    for (guint i = 0; i < parts->len; i++) {
        has_bases |= CURSOR_AT(parts, i).kind == CXCursor_CXXBaseSpecifier;
        has_vtable |= clang_CXXMethod_isVirtual(CURSOR_AT(parts, i)) != 0;
    }
    g_autoptr(GHashTable) cleared = g_hash_table_new(nullptr, nullptr);
    struct class_traits traits = {
        .hides_head = has_bases || has_vtable,
        .hides_tail = has_bases && may_have_virtual_base(record, cleared),
    };
    if (traits.hides_head)
        traits.unsupported = has_bases ? "base classes" : "a vtable";
    else if (!clang_Cursor_isNull(clang_getSpecializedCursorTemplate(record)))
        traits.unsupported = "a template";
    return traits;
}
