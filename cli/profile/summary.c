#include "summary.h"

#include "measure/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { FEW_SAMPLES = 10 };

const char *const summary_part_names[MEMORY_PARTS] = {"live", "cached",   "fragmented",
                                                      "kept", "profiler", "other"};

const char *summary_bytes(double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; fabs(bytes) >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    g_autofree char *figure = unit ? text_figure(bytes) : g_strdup_printf("%.0f", bytes);
    g_autofree char *text = g_strdup_printf("%s %s", figure, units[unit]);
    return g_intern_string(text);
}

const char *summary_asked(const struct summary_row *row)
{
    const uint64_t *of = row->figures.of;
    uint64_t asked = of[FIGURE_BYTES] - of[FIGURE_ALIGNMENT_WASTE] - of[FIGURE_ROUNDING_WASTE];
    return summary_bytes((double)asked / (double)MAX(of[FIGURE_BLOCKS], 1));
}

char *summary_shorten(const char *text, size_t width)
{
    if ((size_t)g_utf8_strlen(text, -1) <= width)
        return g_strdup(text);
    g_autofree char *start = g_utf8_substring(text, 0, (glong)width - 1);
    return g_strconcat(start, "…", nullptr);
}

/* A container's insides say less than the code that uses it. */
static guint first_telling_frame(const GPtrArray *frames)
{
    for (guint i = 0; i < frames->len; i++) {
        const struct frame *frame = frames->pdata[i];
        if (!g_str_has_prefix(frame->name, "std::") &&
            !g_str_has_prefix(frame->name, "__gnu_cxx::") &&
            !(frame->file && strstr(frame->file, "/include/c++/")))
            return i;
    }
    return 0;
}

/* "make_node (tree.c:12) < build < main", with no template arguments. */
static char *label_of(const struct site *site, size_t depth)
{
    static GRegex *arguments;
    if (!arguments)
        arguments = g_regex_new("(?<=\\w)(<(?:[^<>]++|(?1))*>)", 0, 0, nullptr);
    g_autoptr(GString) label = g_string_new(site->frames->len ? nullptr : "[unknown]");
    guint first = first_telling_frame(site->frames);
    for (guint i = first; i < site->frames->len && i - first < depth; i++) {
        const struct frame *frame = site->frames->pdata[i];
        g_autofree char *name =
            g_regex_replace_literal(arguments, frame->name, -1, 0, "<>", 0, nullptr);
        g_string_append_printf(label, "%s%s", i > first ? " < " : "", name ? name : frame->name);
        if (i == first && frame->file && frame->line)
            g_string_append_printf(label, " (%s:%d)", basename(frame->file), frame->line);
    }
    return text_printable(label->str);
}

static int compare_rows(const void *first, const void *second, void *figure)
{
    uint64_t a = (*(struct summary_row *const *)first)->figures.of[GPOINTER_TO_INT(figure)];
    uint64_t b = (*(struct summary_row *const *)second)->figures.of[GPOINTER_TO_INT(figure)];
    return (a < b) - (a > b);
}

/* Blocks of an interval or more are all recorded. */
static void describe_amount(struct summary_row *row, enum profile_figure figure, uint64_t interval)
{
    const uint64_t *of = row->figures.of;
    uint64_t intervals = of[FIGURE_BYTES] / interval;
    row->is_rough = intervals < FEW_SAMPLES && intervals < of[FIGURE_BLOCKS];
    row->amount = g_strconcat(row->is_rough ? "~" : "", summary_bytes((double)of[figure]), nullptr);
}

static struct ranking rank(const struct profile *profile, enum moment moment,
                           enum profile_figure figure, struct summary_options options)
{
    struct ranking ranking = {nullptr, figure, profile->total[moment].of[figure],
                              g_ptr_array_new()};
    g_autoptr(GHashTable) rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (guint i = 0; i < profile->sites->len; i++) {
        const struct site *site = profile->sites->pdata[i];
        if (site->at[moment].of[figure] == 0)
            continue;
        g_autofree char *label = label_of(site, options.depth);
        char *key = g_strdup_printf("%" PRIu64 " %s", site->align, label);
        struct summary_row *row = g_hash_table_lookup(rows, key);
        if (!row) {
            row = g_new(struct summary_row, 1);
            *row = (struct summary_row){.label = g_steal_pointer(&label), .align = site->align};
            g_ptr_array_add(ranking.rows, row);
        }
        g_hash_table_replace(rows, key, row);
        profile_figures_add(&row->figures, &site->at[moment], 1);
    }
    g_ptr_array_sort_with_data(ranking.rows, compare_rows, GINT_TO_POINTER((int)figure));
    g_ptr_array_set_size(ranking.rows, (int)MIN(ranking.rows->len, options.rows));
    for (guint i = 0; i < ranking.rows->len; i++)
        describe_amount(ranking.rows->pdata[i], figure, profile->source.table->interval);
    return ranking;
}

static struct memory_row split_memory(const char *moment, struct profile_memory memory)
{
    uint64_t parts[] = {memory.live, memory.cached, memory.fragmented, memory.kept,
                        memory.profiler};
    struct memory_row row = {.moment = moment, .resident = memory.resident};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        row.parts[i] = (int64_t)parts[i];
        memory.resident -= parts[i];
    }
    row.parts[MEMORY_PARTS - 1] = (int64_t)memory.resident;
    return row;
}

bool summary_measure(const struct profile *profile, const struct profile_process *process,
                     struct memory_row *rows)
{
    struct profile_memory latest = process->latest;
    /* The kernel and the samples can bring these two up to date without the process. */
    if (profile->source.resident) {
        latest.resident = profile->source.resident;
        latest.live = (uint64_t)MAX((int64_t)(latest.live + process->live - latest.estimate), 0);
    }
    rows[0] = split_memory("near the peak", process->near_peak);
    rows[1] = split_memory(profile->source.moment, latest);
    return process->latest.resident > 0;
}

static char *describe_process(const struct profile_process *process)
{
    g_autofree char *name = text_printable(process->name);
    return g_strdup_printf("%s (process %" PRIu32 ")", name, process->pid);
}

static char *make_title(const struct profile *profile)
{
    guint count = profile->processes->len;
    uint32_t interval = profile->source.table->interval;
    g_autofree char *first = count ? describe_process(profile->processes->pdata[0]) : nullptr;
    g_autofree char *bytes = text_bytes(interval);
    GString *title = g_string_new(first ? first : "no process");
    if (count > 1)
        g_string_append_printf(title, " and %u more", count - 1);
    if (interval == 1)
        g_string_append(title, ", every block recorded");
    else
        g_string_append_printf(title, ", %" PRIu64 " samples at one per %s", profile->samples,
                               bytes);
    return g_string_free(title, false);
}

static bool has_rough_row(const struct summary *summary)
{
    for (size_t i = 0; i < RANKINGS; i++)
        for (guint j = 0; j < summary->rankings[i].rows->len; j++)
            if (((const struct summary_row *)summary->rankings[i].rows->pdata[j])->is_rough)
                return true;
    return false;
}

static void add_note(struct summary *summary, bool applies, const char *note)
{
    if (applies)
        g_ptr_array_add(summary->notes, g_strdup(note));
}

static void add_memory(struct summary *summary, const struct profile *profile)
{
    if (!profile->largest || !summary_measure(profile, profile->largest, summary->memory))
        return;
    g_autofree char *largest = describe_process(profile->largest);
    summary->memory_title = profile->processes->len > 1
                                ? g_strdup_printf("Resident memory of the largest, %s", largest)
                                : g_strdup("Resident memory");
    add_note(
        summary,
        summary->memory[0].parts[MEMORY_PARTS - 1] < 0 ||
            summary->memory[1].parts[MEMORY_PARTS - 1] < 0,
        "Other is negative where the heap's pages are untouched, swapped out or just released.");
    uint32_t now = (uint32_t)(g_get_monotonic_time() / 1000);
    uint32_t age = (now - profile->largest->latest.milliseconds) / 1000;
    g_autofree char *stale = g_strdup_printf("Cached, fragmented and kept were measured %" PRIu32
                                             " s ago; later changes count as other.",
                                             age);
    add_note(summary, profile->source.resident && age > 1, stale);
}

struct summary summary_make(const struct profile *profile, struct summary_options options)
{
    const uint64_t *peak = profile->total[PEAK].of;
    const struct profile_table *table = profile->source.table;
    struct summary summary = {
        .title = make_title(profile),
        .rankings = {rank(profile, PEAK, FIGURE_BYTES, options),
                     rank(profile, LIVE, FIGURE_BYTES, options),
                     rank(profile, PEAK, FIGURE_ALIGNMENT_WASTE, options)},
        .notes = g_ptr_array_new(),
    };
    struct ranking *rankings = summary.rankings;
    rankings[0].title =
        g_strdup_printf("Live at the peak: %s", summary_bytes((double)rankings[0].total));
    rankings[1].title = g_strdup_printf("Still live %s: %s", profile->source.moment,
                                        summary_bytes((double)rankings[1].total));
    rankings[2].title = g_strdup_printf("Alignment waste at the peak: %s, beside %s from rounding",
                                        summary_bytes((double)rankings[2].total),
                                        summary_bytes((double)peak[FIGURE_ROUNDING_WASTE]));
    add_memory(&summary, profile);
    add_note(&summary, profile->processes->len > 1,
             "Each process's own peak is counted, whether or not they came together.");
    add_note(
        &summary, has_rough_row(&summary),
        "~ rests on under ten samples, and may be far out. A smaller --sample helps; 1 is exact.");
    add_note(&summary, table->interval > 1 && profile->samples == 0,
             "No block was sampled. A smaller --sample helps; 1 is exact.");
    add_note(&summary, table->has_overflowed,
             "The table ran short of room: later stacks are shorter, and some may be missing.");
    return summary;
}
