#include "views.h"

#include <inttypes.h>
#include <sys/ioctl.h>

enum { USUAL_WIDTH = 100, NARROWEST_LABEL = 24 };

static int width_of_stream(FILE *stream)
{
    struct winsize size;
    return !ioctl(fileno(stream), TIOCGWINSZ, &size) && size.ws_col ? size.ws_col : USUAL_WIDTH;
}

static void print_ranking(const struct ranking *ranking, FILE *stream)
{
    bool is_waste = ranking->figure == FIGURE_ALIGNMENT_WASTE;
    fprintf(stream, "\n%s\n", ranking->title);
    if (ranking->rows->len > 0)
        fprintf(stream, "%10s %10s %9s %6s  site\n", is_waste ? "waste" : "bytes",
                is_waste ? "half saves" : "blocks", "asked", "align");
    for (guint i = 0; i < ranking->rows->len; i++) {
        const struct summary_row *row = ranking->rows->pdata[i];
        const uint64_t *of = row->figures.of;
        g_autofree char *blocks = g_strdup_printf("%" PRIu64, of[FIGURE_BLOCKS]);
        int used = fprintf(stream, "%10s %10s %9s %6" PRIu64 "  ", row->amount,
                           is_waste ? summary_bytes((double)of[FIGURE_HALVING_SAVES]) : blocks,
                           summary_asked(row), row->align);
        g_autofree char *label = summary_shorten(
            row->label, (size_t)MAX(width_of_stream(stream) - used, NARROWEST_LABEL));
        fprintf(stream, "%s\n", label);
    }
}

static void print_memory(const struct summary *summary, FILE *stream)
{
    fprintf(stream, "\n%s\n%10s", summary->memory_title, "in all");
    for (size_t part = 0; part < MEMORY_PARTS; part++)
        fprintf(stream, " %10s", summary_part_names[part]);
    for (const struct memory_row *row = summary->memory; row < summary->memory + MEMORY_MOMENTS;
         row++) {
        fprintf(stream, "\n%10s", summary_bytes((double)row->resident));
        for (size_t part = 0; part < MEMORY_PARTS; part++)
            fprintf(stream, " %10s", summary_bytes((double)row->parts[part]));
        fprintf(stream, "  %s", row->moment);
    }
    fputc('\n', stream);
}

void view_terminal(const struct summary *summary, FILE *stream)
{
    fprintf(stream, "snug profile: %s\n", summary->title);
    for (size_t i = 0; i < RANKINGS; i++)
        print_ranking(&summary->rankings[i], stream);
    if (summary->memory_title)
        print_memory(summary, stream);
    for (guint i = 0; i < summary->notes->len; i++)
        fprintf(stream, "%s%s\n", i ? "" : "\n", (const char *)summary->notes->pdata[i]);
}
