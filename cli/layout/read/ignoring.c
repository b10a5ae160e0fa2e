#include "read/ignoring.h"

#include "common/text.h"
#include "read/encoding.h"
#include <string.h>

/* The comment covers its own line, and if no code is there, those up to the next brace or
 * semicolon. */
static GHashTable *covered_lines(char *text)
{
    GHashTable *lines = g_hash_table_new(NULL, NULL);
    if (!strstr(text, IGNORE_COMMENT))
        return lines;
    bool is_open = false;
    bool in_comment = false;
    guint number = 1;
    for (char *line; (line = strsep(&text, "\n")); number++) {
        is_open |= strstr(line, IGNORE_COMMENT) != NULL;
        if (is_open)
            g_hash_table_add(lines, GUINT_TO_POINTER(number));
        for (const char *at = line; *at && (in_comment || !g_str_has_prefix(at, "//")); at++)
            if (g_str_has_prefix(at, in_comment ? "*/" : "/*")) {
                in_comment = !in_comment;
                at++;
            } else if (!in_comment && strchr("{;", *at)) {
                is_open = false;
            }
    }
    return lines;
}

static GHashTable *covered_lines_of(const char *path)
{
    g_autofree char *contents = NULL;
    gsize length = 0;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_file_get_contents(path, &contents, &length, NULL);
    g_autoptr(GString) text = g_string_new_len(contents, (gssize)length);
    encoding_convert(text, NULL);
    return covered_lines(text->str);
}

static void mark(struct record *record, bool is_inside_ignored, GHashTable *by_path)
{
    GHashTable *lines = g_hash_table_lookup(by_path, record->path);
    if (!lines)
        g_hash_table_insert(by_path, g_strdup(record->path),
                            lines = covered_lines_of(record->path));
    record->is_ignored =
        is_inside_ignored || g_hash_table_contains(lines, GUINT_TO_POINTER(record->line));
    for (size_t i = 0; i < record->member_count; i++)
        if (record->members[i].inner)
            mark(record->members[i].inner, record->is_ignored, by_path);
}

void ignoring_mark(const GPtrArray *records, const struct input *input)
{
    g_autoptr(GHashTable) by_path =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    if (input && records->len) {
        g_autofree char *text = g_strdup(input->text->str);
        g_hash_table_insert(by_path, g_strdup(path_resolve(input->path, input->directory)),
                            covered_lines(text));
    }
    for (guint i = 0; i < records->len; i++)
        mark(records->pdata[i], false, by_path);
}
