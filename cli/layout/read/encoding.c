#include "read/encoding.h"

#include "common/scratch.h"
#include "read/cursor.h"
#include <string.h>

struct inclusions {
    CXTranslationUnit tu;
    const char *charset;
    GArray *edits;
    Scratch *scratch;
};

/* NULL if there is nothing to do. */
static char *to_utf8(const char *text, size_t size, const char *charset, gsize *length)
{
    if (size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0))
        charset = "UTF-16";
    if (!charset || g_utf8_validate_len(text, size, nullptr))
        return nullptr;
    return g_convert(text, (gssize)size, "UTF-8", charset, nullptr, length, nullptr);
}

static void convert_inclusion(CXFile file, [[maybe_unused]] CXSourceLocation *stack,
                              [[maybe_unused]] unsigned depth, CXClientData data)
{
    struct inclusions *inclusions = data;
    size_t size = 0;
    gsize length;
    const char *text = clang_getFileContents(inclusions->tu, file, &size);
    char *converted = text ? to_utf8(text, size, inclusions->charset, &length) : nullptr;
    if (!converted)
        return;
    struct CXUnsavedFile edit = {
        scratch_keep(inclusions->scratch, take_string(clang_getFileName(file))),
        scratch_keep(inclusions->scratch, converted), length};
    g_array_append_val(inclusions->edits, edit);
}

bool encoding_convert(GString *text, const char *charset)
{
    gsize length;
    g_autofree char *converted = to_utf8(text->str, text->len, charset, &length);
    if (converted)
        g_string_append_len(g_string_truncate(text, 0), converted, (gssize)length);
    return converted != nullptr;
}

Unit encoding_parse(const char *path, GString *text, const GPtrArray *flags, const char *charset)
{
    encoding_convert(text, charset);
    Unit unit = unit_parse(path, text, flags, nullptr);
    if (!charset || !unit.tu)
        return unit;
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(struct CXUnsavedFile));
    g_autoptr(GPtrArray) scratch = scratch_new();
    struct inclusions inclusions = {unit.tu, charset, edits, scratch};
    clang_getInclusions(unit.tu, convert_inclusion, &inclusions);
    if (edits->len == 0)
        return unit;
    unit_clear(&unit);
    return unit_parse(path, text, flags, edits);
}
