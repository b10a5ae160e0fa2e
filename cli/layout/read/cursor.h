/* Small conveniences over libclang. The caller frees each string and array with GLib. */
#ifndef LAYOUT_CURSOR_H
#define LAYOUT_CURSOR_H

#include <clang-c/Index.h>
#include <glib.h>

char *take_string(CXString string);

/* Arrays of CXCursor. Only the fields include those that stand for anonymous records. */
GArray *cursor_children(CXCursor cursor);
GArray *cursor_fields(CXCursor record);
#define CURSOR_AT(array, index) g_array_index(array, CXCursor, index)

/* Empty if it has none. */
char *cursor_name(CXCursor cursor);

/* A typedef's or namespace's name within its scopes, which are spelled as in a record's type. */
char *cursor_qualified_name(CXCursor cursor);

/* The declaration as the compiler understood it, without body or initialiser. */
char *cursor_print(CXCursor cursor);

/* The same, without the attributes whose arguments libclang prints as addresses. */
char *cursor_print_member(CXCursor field);

bool cursor_is_record(CXCursor cursor);
const char *cursor_keyword(CXCursor record);

/* The definition of the record that `type` is, or a null cursor. */
CXCursor cursor_of_record(CXType type);

/* Identifies a declaration, as a key in a hash table. */
static inline void *cursor_key(CXCursor declaration)
{
    return (void *)(guintptr)declaration.data[0];
}

/* Where a location is written, or where the macro that made it is used. `file` may be NULL. */
unsigned location_offset(CXSourceLocation location, CXFile *file);

#endif
