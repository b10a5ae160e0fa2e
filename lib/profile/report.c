#include "profile/report.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum { WORST_SHOWN = 10 };

struct report {
    const struct histogram *histogram;
    struct profile_figures peaks[HISTOGRAM_ROWS], peak; /* by alignment, and in all */
    bool is_json;
    char *text;
    size_t length;
};

[[gnu::format(printf, 2, 3)]] static void append(struct report *report, const char *format, ...)
{
    size_t room = REPORT_BYTES - report->length;
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(report->text + report->length, room, format, arguments);
    va_end(arguments);
    report->length += length < room ? length : room - 1;
}

/* A name need not be UTF-8, so only ASCII is sure to be valid JSON. 0xc2 starts the two-byte
 * controls, which act on terminals too. */
static void append_name(struct report *report, const char *name)
{
    for (const unsigned char *next = (const unsigned char *)name; *next; next++) {
        bool is_wide_control = next[0] == 0xc2 && next[1] >= 0x80 && next[1] < 0xa0;
        bool is_safe =
            *next >= ' ' && *next != 0x7f && !is_wide_control && (*next < 0x80 || !report->is_json);
        bool is_escaped = report->is_json && (*next == '"' || *next == '\\');
        append(report, "%s%c", is_escaped ? "\\" : "", is_safe ? *next : '?');
        next += is_wide_control;
    }
}

static void append_key(struct report *report, const char *key, uint64_t value)
{
    append(report, ",\"%s\":%" PRIu64, key, value);
}

/* Starts a line of a table, or an object of a list. */
static void append_align(struct report *report, unsigned row)
{
    if (report->is_json)
        append(report, "%s{\"align\":", report->text[report->length - 1] == '[' ? "" : ",");
    if (row)
        append(report, "%*" PRIu64, report->is_json ? 0 : 9, histogram_align_of(row));
    else
        append(report, "%s", report->is_json ? "null" : "  default");
}

/* Waste as a share of the bytes given. Integers keep the program's locale out of the report. */
static void append_waste(struct report *report, uint64_t waste, uint64_t given)
{
    unsigned per_mille = given ? (unsigned)(1000.0 * (double)waste / (double)given + 0.5) : 0;
    append(report, " %12" PRIu64 " %4u.%u%%\n", waste, per_mille / 10, per_mille % 10);
}

static void append_total(struct report *report, const char *sizes,
                         const struct histogram_total *total)
{
    uint64_t blocks = total->blocks, asked = total->asked, given = total->given;
    if (report->is_json) {
        append_key(report, "blocks", blocks);
        append_key(report, "asked_bytes", asked);
        append_key(report, "given_bytes", given);
        return;
    }
    append(report, " %17s %10" PRIu64 " %13" PRIu64 " %13" PRIu64, sizes, blocks, asked, given);
    append_waste(report, given > asked ? given - asked : 0, given);
}

static void append_peak_keys(struct report *report, const struct profile_figures *peak)
{
    append_key(report, "peak_bytes", peak->of[FIGURE_BYTES]);
    append_key(report, "peak_alignment_waste", peak->of[FIGURE_ALIGNMENT_WASTE]);
    append_key(report, "peak_rounding_waste", peak->of[FIGURE_ROUNDING_WASTE]);
}

static void add_row(struct histogram_total *sum, const struct report *report, unsigned row)
{
    for (unsigned rank = 0; rank < HISTOGRAM_RANKS; rank++) {
        const struct histogram_total *total = &report->histogram->totals[row][rank];
        sum->blocks += total->blocks;
        sum->asked += total->asked;
        sum->given += total->given;
    }
}

static void append_alignments(struct report *report)
{
    if (report->is_json)
        append(report, ",\"alignments\":[");
    else
        append(report, "By alignment:\n%9s %17s %16s %16s %10s %13s\n", "align", "live at the peak",
               "alignment waste", "rounding waste", "all blocks", "all waste");
    for (unsigned row = 0; row < HISTOGRAM_ROWS; row++) {
        const uint64_t *peak = report->peaks[row].of;
        struct histogram_total sum = {};
        add_row(&sum, report, row);
        if (!sum.blocks)
            continue;
        append_align(report, row);
        if (report->is_json) {
            append_total(report, nullptr, &sum);
            append_peak_keys(report, &report->peaks[row]);
            append(report, "}");
        } else {
            append(report,
                   " %17" PRIu64 " %16" PRIu64 " %16" PRIu64 " %10" PRIu64 " %13" PRIu64 "\n",
                   peak[FIGURE_BYTES], peak[FIGURE_ALIGNMENT_WASTE], peak[FIGURE_ROUNDING_WASTE],
                   (uint64_t)sum.blocks, sum.given > sum.asked ? sum.given - sum.asked : 0);
        }
    }
    append(report, report->is_json ? "]" : "\n");
}

static void append_size_range(struct report *report, unsigned row, unsigned rank)
{
    uint64_t most = UINT64_C(1) << rank, least = rank == HISTOGRAM_SMALLEST_RANK ? 0 : most / 2 + 1;
    char sizes[48];
    snprintf(sizes, sizeof sizes, "%" PRIu64 "-%" PRIu64, least, most);
    append_align(report, row);
    append_total(report, sizes, &report->histogram->totals[row][rank]);
    if (report->is_json) {
        append_key(report, "least_size", least);
        append_key(report, "most_size", most);
        append(report, "}");
    }
}

static void append_sizes(struct report *report)
{
    struct histogram_total all = {};
    if (report->is_json)
        append(report, ",\"sizes\":[");
    else
        append(report, "Every allocation, freed or not:\n%9s %17s %10s %13s %13s %12s %7s\n",
               "align", "size", "blocks", "bytes asked", "bytes given", "waste", "share");
    for (unsigned row = 0; row < HISTOGRAM_ROWS; row++) {
        add_row(&all, report, row);
        for (unsigned rank = HISTOGRAM_SMALLEST_RANK; rank < HISTOGRAM_RANKS; rank++)
            if (report->histogram->totals[row][rank].blocks)
                append_size_range(report, row, rank);
    }
    append(report, "%s", report->is_json ? "]" : "    total");
    append_total(report, "", &all);
}

static void append_request(struct report *report, const struct histogram_request *request)
{
    uint64_t key = request->key - 1, blocks = request->blocks, waste = request->waste;
    uint64_t asked = key >> HISTOGRAM_ROW_BITS;
    append_align(report, (unsigned)(key % (1 << HISTOGRAM_ROW_BITS) % HISTOGRAM_ROWS));
    if (report->is_json) {
        append_key(report, "size", asked);
        append_key(report, "blocks", blocks);
        append_key(report, "waste", waste);
        append(report, "}");
        return;
    }
    append(report, " %17" PRIu64 " %10" PRIu64 " %13" PRIu64, asked, blocks,
           asked + (blocks ? waste / blocks : 0));
    append_waste(report, waste, asked * blocks + waste);
}

static void append_worst(struct report *report)
{
    const struct histogram_request *worst[WORST_SHOWN];
    size_t count = histogram_find_worst(report->histogram, worst, WORST_SHOWN);
    uint64_t unlisted = report->histogram->unlisted_waste;
    if (report->is_json)
        append(report, ",\"worst_requests\":[");
    else if (count)
        append(report, "\nRequests that waste most:\n%9s %17s %10s %13s %12s %7s\n", "align",
               "size", "blocks", "given each", "waste", "share");
    for (size_t i = 0; i < count; i++)
        append_request(report, worst[i]);
    if (report->is_json) {
        append(report, "]");
        append_key(report, "unranked_waste", unlisted);
    } else if (unlisted) {
        append(report, "Too many distinct requests to rank %" PRIu64 " bytes of the waste.\n",
               unlisted);
    }
}

static void append_summary(struct report *report, struct report_subject subject, uint32_t processes)
{
    const uint64_t *peak = report->peak.of;
    append(report, report->is_json ? "{\"program\":\"" : "snug report: ");
    append_name(report, subject.name);
    if (report->is_json) {
        append(report, "\"");
        append_key(report, subject.pid ? "pid" : "processes",
                   subject.pid ? subject.pid : processes);
        append_key(report, "peak_resident_bytes", subject.peak_resident);
        append_peak_keys(report, &report->peak);
        return;
    }
    if (subject.pid)
        append(report, " (process %" PRIu32 ")", subject.pid);
    else if (processes > 1)
        append(report, " (%" PRIu32 " processes; peaks are the largest one's)", processes);
    append(report,
           "\nPeak memory: %" PRIu64 " bytes in live blocks, %" PRIu64 " bytes resident\n"
           "Waste at the peak: %" PRIu64 " bytes from alignment, %" PRIu64 " from rounding\n\n",
           peak[FIGURE_BYTES], subject.peak_resident, peak[FIGURE_ALIGNMENT_WASTE],
           peak[FIGURE_ROUNDING_WASTE]);
}

size_t report_format(const struct profile_table *table, struct report_subject subject, bool is_json,
                     char *text)
{
    struct report report = {
        .histogram = profile_table_histogram(table), .is_json = is_json, .text = text};
    const struct profile_process *process = profile_largest_process(table);
    for (const struct profile_site *site = nullptr;
         process && (site = profile_next_site(table, process, site));) {
        const struct profile_figures *peak = profile_site_peak(process, site);
        profile_figures_add(&report.peaks[histogram_row_of(site->align)], peak, 1);
        profile_figures_add(&report.peak, peak, 1);
    }
    if (process && subject.peak_resident > process->index_bytes)
        subject.peak_resident -= process->index_bytes;

    append_summary(&report, subject, table->process_count);
    append_alignments(&report);
    append_sizes(&report);
    append_worst(&report);
    append(&report, is_json ? "}\n" : "\n");
    return report.length;
}
