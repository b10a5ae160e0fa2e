#include "read/attributes.h"

#include "read/cursor.h"
#include <string.h>

/* What follows the next name of an alignment attribute in a printed declaration, or NULL. */
static const char *next_alignment(const char *text)
{
    static const char *const spellings[] = {" __attribute__((aligned", " [[gnu::aligned",
                                            " _Alignas", " alignas", " __declspec(align"};
    for (; (text = strchr(text, ' ')); text++)
        for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
            if (g_str_has_prefix(text, spellings[i]) && strchr("()]", text[strlen(spellings[i])]))
                return text + strlen(spellings[i]);
    return NULL;
}

static char *argument_at(const char *text)
{
    size_t length = 0;
    for (int depth = *text == '('; depth > 0 && text[length + 1];) {
        length++;
        depth += (text[length] == '(') - (text[length] == ')');
    }
    /* With no argument, the attribute means the target's usual strictest alignment. */
    return length > 1 ? g_strndup(text + 1, length - 1)
                      : g_strdup("_Alignof(" CONSTANTS_BARE_ALIGNED ")");
}

static void read_alignments(CXCursor declaration, unsigned expected, struct constants *constants,
                            struct attributes *attributes)
{
    g_autofree char *printed = cursor_print(declaration);
    g_autofree char *spaced = g_strconcat(" ", printed, NULL);
    unsigned known = 0;
    for (const char *at = spaced; (at = next_alignment(at));) {
        g_autofree char *expression = argument_at(at);
        guint64 value;
        bool is_number = g_ascii_string_to_unsigned(expression, 10, 0, UINT32_MAX, &value, NULL);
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
    struct attributes attributes = {0};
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
