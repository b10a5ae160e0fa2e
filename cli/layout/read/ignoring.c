#include "read/ignoring.h"

#include "common/text.h"
#include <string.h>

/* The comment covers its own line, and if no code is there, those up to the next brace or
 * semicolon. */
static GHashTable *covered_lines(const char *text)
{
    GHashTable *lines = g_hash_table_new(nullptr, nullptr);
    if (!strstr(text, IGNORE_COMMENT))
        return lines;
    bool is_open = false;
    const char *closer = nullptr; /* of the comment or string that `at` is in */
    bool ends_statement = false;  /* this line does */
    guint line = 1;
    for (const char *at = text; *at; at++) {
        is_open |= g_str_has_prefix(at, IGNORE_COMMENT);
        if (is_open)
            g_hash_table_add(lines, GUINT_TO_POINTER(line));
        if (*at == '\n' || (*at == '\r' && at[1] != '\n')) {
            line++;
            is_open &= !ends_statement;
            ends_statement = false;
            closer = closer && *closer == '*' ? closer : nullptr;
        } else if (closer && g_str_has_prefix(at, closer)) {
            at += strlen(closer) - 1;
            closer = nullptr;
        } else if (closer) {
            at += *closer == '"' && *at == '\\' && g_ascii_isgraph(at[1]);
        } else if (g_str_has_prefix(at, "/*") || g_str_has_prefix(at, "//")) {
            closer = *++at == '*' ? "*/" : "\n";
        } else if (*at == '"') {
            closer = "\"";
        } else {
            ends_statement |= *at == '{' || *at == ';';
        }
    }
    return lines;
}

static GHashTable *covered_lines_of(const char *path)
{
    struct input file = {.path = path};
    bool is_read = g_file_test(path, G_FILE_TEST_IS_REGULAR) && input_load(&file, nullptr);
    g_autoptr(GString) text = file.text;
    return covered_lines(is_read ? text->str : "");
}

static void mark(struct record *record, bool is_inside_ignored, GHashTable *by_path)
{
    GHashTable *lines = g_hash_table_lookup(by_path, record->path);
    if (!lines)
        g_hash_table_insert(by_path, (void *)(guintptr)record->path,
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
        g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_hash_table_unref);
    if (input && records->len)
        g_hash_table_insert(by_path, (void *)(guintptr)path_resolve(input->path, input->directory),
                            covered_lines(input->text->str));
    for (guint i = 0; i < records->len; i++)
        mark(records->pdata[i], false, by_path);
}
