#include "read/attributes.h"

#include "read/cursor.h"
#include <string.h>

/* An alignment attribute as libclang prints it. The group is its argument, or empty. */
#define ALIGNMENT                                                                                  \
    "(?:^| )(?:__attribute__\\(\\(aligned|\\[\\[gnu::aligned|_Alignas|alignas|__declspec\\(align)" \
    "(?|\\(((?:[^()]++|\\((?1)\\))*)\\)|()(?=[)\\]]))"

static void read_alignments(CXCursor declaration, unsigned expected, struct constants *constants,
                            struct attributes *attributes)
{
    g_autofree char *printed = cursor_print(declaration);
    g_auto(GStrv) parts = g_regex_split_simple(ALIGNMENT, printed, G_REGEX_RAW, 0);
    unsigned known = 0;
    for (char **part = parts; part[0] && part[1]; part += 2) {
        /* With no argument, the attribute means the target's usual strictest alignment. */
        const char *expression = *part[1] ? part[1] : "_Alignof(" CONSTANTS_BARE_ALIGNED ")";
        guint64 value;
        bool is_number = g_ascii_string_to_unsigned(expression, 10, 0, UINT32_MAX, &value, nullptr);
        if (!is_number)
            value = constants_value(constants, declaration, expression);
        known += is_number || value;
        attributes->align = MAX(attributes->align, value);
    }
    attributes->has_unread_align = known != expected;
    if (attributes->has_unread_align)
        attributes->unsupported = "an alignment whose value cannot be read";
}

struct attributes attributes_of(CXCursor declaration, struct constants *constants)
{
    struct attributes attributes = {};
    if (!clang_Cursor_hasAttrs(declaration))
        return attributes;
    unsigned alignments = 0;
    bool has_others = false;
    g_autoptr(GArray) children = cursor_children(declaration);
    for (guint i = 0; i < children->len; i++) {
        CXCursor child = CURSOR_AT(children, i);
        alignments += child.kind == CXCursor_AlignedAttr;
        attributes.packed |= child.kind == CXCursor_PackedAttr;
        if (child.kind == CXCursor_UnexposedAttr) {
            bool is_written = !clang_Range_isNull(clang_getCursorExtent(child));
            has_others |= is_written;
            attributes.under_pragma |= !is_written;
        }
    }
    if (alignments)
        read_alignments(declaration, alignments, constants, &attributes);

    g_autofree char *printed = has_others ? cursor_print(declaration) : g_strdup("");
    if (strstr(printed, "no_unique_address]]"))
        attributes.unsupported = "[[no_unique_address]]";
    attributes.ms_struct = strstr(printed, "ms_struct))") || strstr(printed, "ms_struct]]");
    if (attributes.ms_struct)
        attributes.unsupported = "the ms_struct attribute";
    return attributes;
}

bool attributes_include_aligned(CXCursor declaration)
{
    if (!clang_Cursor_hasAttrs(declaration))
        return false;
    g_autoptr(GArray) children = cursor_children(declaration);
    for (guint i = 0; i < children->len; i++)
        if (CURSOR_AT(children, i).kind == CXCursor_AlignedAttr)
            return true;
    return false;
}
