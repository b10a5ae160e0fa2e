#include "catalogue.h"

#include <string.h>

static int compare_records(const struct record *a, const struct record *b)
{
    if (a->path != b->path)
        return strcmp(a->path, b->path);
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    int order = strcmp(a->name, b->name);
    return order ? order : (a->layout.size > b->layout.size) - (a->layout.size < b->layout.size);
}

static int compare_types(const void *left, const void *right)
{
    return compare_records(VERSION_AT(*(Versions *const *)left, 0),
                           VERSION_AT(*(Versions *const *)right, 0));
}

/* Unnamed types, and those inside functions, can share a name, so each use of one is numbered. */
static guint count_use(GHashTable *uses, char *name)
{
    guint use = GPOINTER_TO_UINT(g_hash_table_lookup(uses, name));
    g_hash_table_insert(uses, name, GUINT_TO_POINTER(use + 1));
    return use;
}

static GHashTable *new_table(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
}

GPtrArray *catalogue_gather(const GArray *analyses, bool is_project)
{
    GPtrArray *types = g_ptr_array_new();
    g_autoptr(GHashTable) by_name = new_table();
    g_autoptr(GHashTable) seen = new_table();
    g_autoptr(GHashTable) uses = new_table();
    for (guint i = 0; i < analyses->len; i++) {
        const struct analysis *analysis = ANALYSIS_AT(analyses, i);
        g_autoptr(GHashTable) repeats = new_table();
        for (guint r = 0; r < analysis->records->len; r++) {
            struct record *record = analysis->records->pdata[r];
            char *place = g_strdup_printf("%s:%u %s", record->path, record->line, record->name);
            g_autofree char *name = is_project
                                        ? g_strdup(place)
                                        : g_strdup_printf("%u %s", analysis->file, record->name);
            g_autofree char *figures =
                g_strdup_printf("%s %s %ju", place, record->target, (uintmax_t)record->layout.size);
            g_autofree char *key = g_strdup_printf("%s %u", figures, count_use(repeats, place));
            struct record *earlier = g_hash_table_lookup(seen, key);
            if (earlier && earlier->precedence < record->precedence)
                *earlier = *record;
            if (earlier)
                continue;
            g_hash_table_insert(seen, g_steal_pointer(&key), record);

            guint use = count_use(uses, g_strconcat(name, " ", record->target, nullptr));
            key = g_strdup_printf("%s %u", name, use);
            Versions *versions = g_hash_table_lookup(by_name, key);
            if (!versions) {
                g_ptr_array_add(types, versions = g_ptr_array_new());
                g_hash_table_insert(by_name, g_steal_pointer(&key), versions);
            }
            g_ptr_array_add(versions, record);
        }
    }
    if (is_project)
        g_ptr_array_sort(types, compare_types);
    return types;
}
