#include "read/edit.h"

#include "common/text.h"
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct position {
    const char *path;
    unsigned line;
};

/* Follows `# 12 "file"`, as a preprocessor writes it. */
static bool follow_marker(struct position *at, const char *line, const char *directory)
{
    char *rest;
    if (!g_str_has_prefix(line, "# ") || !g_ascii_isdigit(line[2]))
        return false;
    unsigned number = (unsigned)g_ascii_strtoull(line + 2, &rest, 10);
    if (!g_str_has_prefix(rest, " \"") || strrchr(rest, '"') == rest + 1)
        return false;
    g_autofree char *escaped = g_strndup(rest + 2, (gsize)(strrchr(rest, '"') - rest - 2));
    g_autofree char *name = g_strcompress(escaped);
    *at = (struct position){path_resolve(name, directory), number};
    return true;
}

static const struct edit *edit_at(GHashTable *by_line, const struct position *at, const char *line)
{
    for (const GSList *each = g_hash_table_lookup(by_line, GUINT_TO_POINTER(at->line)); each;
         each = each->next) {
        const struct edit *edit = each->data;
        /* clang adds lines of its own, so the number alone can mislead. */
        if (g_str_equal(edit->path, at->path) && g_str_equal(edit->old_first_line, line))
            return edit;
    }
    return nullptr;
}

GString *edits_apply(const GArray *edits, const char *text, size_t length, const char *path,
                     const char *directory)
{
    g_autoptr(GHashTable) by_line =
        g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_slist_free);
    for (guint i = 0; edits && i < edits->len; i++) {
        struct edit *edit = &g_array_index(edits, struct edit, i);
        void *key = GUINT_TO_POINTER(edit->first_line);
        g_hash_table_insert(by_line, key,
                            g_slist_prepend(g_slist_copy(g_hash_table_lookup(by_line, key)), edit));
    }

    const char *end = text + length;
    if (length >= strlen(BYTE_ORDER_MARK) &&
        memcmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    GString *edited = g_string_sized_new(length);
    g_autoptr(GString) line = g_string_new(nullptr);
    struct position at = {path, 1};
    const struct edit *open = nullptr;
    while (text < end) {
        for (g_string_truncate(line, 0); text < end && *text != '\n' && *text != '\r'; text++)
            g_string_append_c(line, *text);
        text += 1 + (end - text > 1 && text[0] == '\r' && text[1] == '\n');

        bool is_marker = follow_marker(&at, line->str, directory);
        if (!open && !is_marker && (open = edit_at(by_line, &at, line->str)))
            g_string_append_printf(edited, "%s\n", open->text);
        if (!open)
            g_string_append_c(g_string_append_len(edited, line->str, (gssize)line->len), '\n');
        at.line += !is_marker;
        if (open && at.line == open->last_line + 1 && g_str_equal(at.path, open->path) &&
            g_str_equal(open->old_last_line, line->str)) {
            g_string_append_printf(edited, "# %u\n", at.line);
            open = nullptr;
        }
    }
    return edited;
}
