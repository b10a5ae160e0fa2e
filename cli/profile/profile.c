#include "profile.h"

#include <inttypes.h>
#include <string.h>

/* The library skips most of its own frames. Of those left, the outermost tells where they end. */
static bool is_allocator(const struct frame *frame)
{
    static GRegex *entry;
    if (!entry)
        entry = g_regex_new("^(snug_\\w+|(posix_memalign|new\\w*)_slowly|operator new(\\[\\])?|"
                            "(__libc_)?(malloc|calloc|realloc(array)?|p?valloc|aligned_alloc|"
                            "(posix_)?memalign))$",
                            G_REGEX_OPTIMIZE, 0, nullptr);
    const char *file = frame->module ? basename(frame->module) : "";
    return g_str_has_prefix(file, "libsnug.so") || g_str_has_prefix(file, "libsnug-malloc.so") ||
           g_regex_match(entry, frame->name, 0, nullptr);
}

static GPtrArray *name_frames(const struct source *source, const struct profile_site *site)
{
    enum { DEEPEST_ALLOCATOR_CALL = 8 };
    GPtrArray *frames = g_ptr_array_new();
    guint own = 0;
    bool is_at_main = false;
    for (size_t i = 0; i < MIN(site->depth, PROFILE_MOST_FRAMES) && !is_at_main; i++) {
        struct profile_frame call = site->frames[i];
        const GArray *named =
            symbols_resolve(source->pid, profile_module_of(source->table, call), call.address);
        for (guint j = 0; j < named->len; j++) {
            struct frame *frame = &g_array_index(named, struct frame, j);
            g_ptr_array_add(frames, frame);
            own = i < DEEPEST_ALLOCATOR_CALL && is_allocator(frame) ? frames->len : own;
            is_at_main = g_str_equal(frame->name, "main");
        }
    }
    return own > 0 ? g_ptr_array_remove_range(frames, 0, own) : frames;
}

/* The compiler may make several calls of one line, as when it unrolls a loop. Text is interned. */
static char *key_of(const struct site *site)
{
    GString *key = g_string_new(nullptr);
    g_string_printf(key, "%" PRIu64, site->align);
    for (guint i = 0; i < site->frames->len; i++) {
        const struct frame *frame = site->frames->pdata[i];
        g_string_append_printf(key, " %p %p %x", (const void *)frame->name,
                               (const void *)(frame->line ? frame->file : frame->module),
                               frame->line ? (unsigned)frame->line : frame->address);
    }
    return g_string_free(key, false);
}

static void add_site(struct profile *profile, GHashTable *known, const struct site *site)
{
    char *key = key_of(site);
    struct site *merged = g_hash_table_lookup(known, key);
    if (merged) {
        g_ptr_array_unref(site->frames);
    } else {
        merged =
            g_memdup2(&(struct site){.frames = site->frames, .align = site->align}, sizeof *site);
        g_ptr_array_add(profile->sites, merged);
    }
    g_hash_table_replace(known, key, merged);
    for (enum moment moment = 0; moment < MOMENTS; moment++) {
        profile_figures_add(&merged->at[moment], &site->at[moment], 1);
        profile_figures_add(&profile->total[moment], &site->at[moment], 1);
    }
}

/* All figures are copied before any name is looked up, since a running process changes them. */
static void add_process(struct profile *profile, GHashTable *known,
                        const struct profile_process *process)
{
    struct profile_process *copy = g_memdup2(process, sizeof *process);
    copy->name[sizeof copy->name - 1] = '\0';
    g_ptr_array_insert(profile->processes, 0, copy);
    profile->samples += copy->samples;
    if (!profile->largest || copy->peak >= profile->largest->peak)
        profile->largest = copy;

    g_autoptr(GArray) sites = g_array_new(false, false, sizeof(struct site));
    g_autoptr(GPtrArray) records = g_ptr_array_new();
    for (struct profile_site *record = nullptr;
         (record = profile_next_site(profile->source.table, process, record));) {
        struct site site = {nullptr,
                            MAX(record->align, copy->min_align),
                            {record->allocated, record->live, *profile_site_peak(process, record)}};
        g_array_append_val(sites, site);
        g_ptr_array_add(records, record);
    }
    for (guint i = sites->len; i-- > 0;) {
        struct site *site = &g_array_index(sites, struct site, i);
        if (!site->at[ALLOCATED].of[FIGURE_BLOCKS] && !site->at[PEAK].of[FIGURE_BLOCKS])
            continue; /* a parent's, of which nothing came through the fork */
        site->frames = name_frames(&profile->source, records->pdata[i]);
        add_site(profile, known, site);
    }
}

static int compare_sites(const void *first, const void *second)
{
    const struct site *a = *(struct site *const *)first, *b = *(struct site *const *)second;
    for (enum moment moment = MOMENTS; moment-- > 0;)
        if (a->at[moment].of[FIGURE_BYTES] != b->at[moment].of[FIGURE_BYTES])
            return a->at[moment].of[FIGURE_BYTES] < b->at[moment].of[FIGURE_BYTES] ? 1 : -1;
    return 0;
}

struct profile profile_read(struct source source)
{
    struct profile profile = {source, .sites = g_ptr_array_new(), .processes = g_ptr_array_new()};
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (const struct profile_process *each = nullptr;
         (each = profile_next_process(source.table, each));)
        if (!source.only || each == source.only)
            add_process(&profile, known, each);
    g_ptr_array_sort(profile.sites, compare_sites);
    return profile;
}
