/* The summary as a picture: a bar for each row, split by what its bytes are for. */
#include "views.h"

#include <inttypes.h>

/* In pixels. A letter is that of the labels, in a fixed-width font. */
enum {
    WIDTH = 960,
    MARGIN = 24,
    LETTER = 7,
    LINE = 18,
    BAR_HEIGHT = 12,
    LETTERS = (WIDTH - 2 * MARGIN) / LETTER,
};
constexpr int BAR_WIDTH = 520;

enum { BLOCK_PARTS = 3 };

/* Okabe and Ito's palette, which readers who confuse red and green can tell apart. */
static const char *const block_names[BLOCK_PARTS] = {"asked for", "rounding", "alignment"};
static const char *const block_colours[BLOCK_PARTS] = {"#0072b2", "#f0c95a", "#d55e00"};
static const char *const memory_colours[MEMORY_PARTS] = {"#0072b2", "#56b4e9", "#cc79a7",
                                                         "#009e73", "#555555", "#c4c9cf"};

struct picture {
    GString *body;
    int y;
};

/* Every string that goes through here is escaped. */
G_GNUC_PRINTF(2, 3) static void add_markup(struct picture *picture, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append(picture->body, g_markup_vprintf_escaped(format, arguments));
    va_end(arguments);
}

static void add_text(struct picture *picture, int x, const char *class, const char *text)
{
    add_markup(picture, "<text x='%d' y='%d' class='%s'>%s</text>\n", x, picture->y, class, text);
}

static void add_line(struct picture *picture, const char *class, const char *text)
{
    g_autofree char *shown = summary_shorten(text, LETTERS);
    picture->y += LINE;
    add_text(picture, MARGIN, class, shown);
}

static void add_box(struct picture *picture, double x, double width, const char *colour)
{
    add_markup(picture, "<rect x='%.1f' y='%d' width='%.1f' height='%d' fill='%s'/>\n", x,
               picture->y - BAR_HEIGHT + 2, width, BAR_HEIGHT, colour);
}

/* Returns where the next entry of the key starts. */
static int add_key(struct picture *picture, int x, const char *colour, const char *text)
{
    add_box(picture, x, BAR_HEIGHT, colour);
    add_text(picture, x + LINE, "faint", text);
    return x + 2 * LINE + LETTER * (int)g_utf8_strlen(text, -1);
}

static void add_bar(struct picture *picture, const double *parts, const char *const *colours,
                    size_t count, double longest, const char *caption)
{
    double x = MARGIN;
    picture->y += LINE;
    for (size_t i = 0; i < count; i++) {
        double width = CLAMP(parts[i] / MAX(longest, 1), 0, 1) * BAR_WIDTH;
        add_box(picture, x, width, colours[i]);
        x += width;
    }
    add_text(picture, (int)x + LETTER, "faint", caption);
}

static void add_heading(struct picture *picture, const char *title)
{
    picture->y += LINE;
    add_line(picture, "heading", title);
    picture->y += LINE / 4;
}

static char *caption_of(const struct ranking *ranking, const struct summary_row *row)
{
    const uint64_t *of = row->figures.of;
    if (ranking->figure == FIGURE_BYTES)
        return g_strdup_printf("%s: %" PRIu64 " × %s at %" PRIu64, row->amount, of[FIGURE_BLOCKS],
                               summary_asked(row), row->align);
    return g_strdup_printf("%s: %s at %" PRIu64 "; %" PRIu64 " saves %s", row->amount,
                           summary_asked(row), row->align, row->align / 2,
                           summary_bytes((double)of[FIGURE_HALVING_SAVES]));
}

static void add_ranking(struct picture *picture, const struct ranking *ranking)
{
    struct summary_row *const *rows = (struct summary_row *const *)ranking->rows->pdata;
    uint64_t longest = 0;
    for (guint i = 0; i < ranking->rows->len; i++)
        longest = MAX(longest, rows[i]->figures.of[FIGURE_BYTES]);
    add_heading(picture, ranking->title);
    for (guint i = 0; i < ranking->rows->len; i++) {
        const uint64_t *of = rows[i]->figures.of;
        double rounding = (double)of[FIGURE_ROUNDING_WASTE];
        double alignment = (double)of[FIGURE_ALIGNMENT_WASTE];
        double parts[] = {(double)of[FIGURE_BYTES] - rounding - alignment, rounding, alignment};
        g_autofree char *caption = caption_of(ranking, rows[i]);
        add_line(picture, "site", rows[i]->label);
        add_bar(picture, parts, block_colours, BLOCK_PARTS, (double)longest, caption);
        picture->y += LINE / 4;
    }
}

static void add_memory(struct picture *picture, const struct summary *summary)
{
    double parts[MEMORY_MOMENTS][MEMORY_PARTS], longest = 0;
    for (size_t row = 0; row < MEMORY_MOMENTS; row++) {
        double length = 0;
        for (size_t part = 0; part < MEMORY_PARTS; part++)
            length += parts[row][part] = (double)MAX(summary->memory[row].parts[part], 0);
        longest = MAX(longest, length);
    }
    add_heading(picture, summary->memory_title);
    for (size_t i = 0; i < MEMORY_MOMENTS; i++) {
        const struct memory_row *row = &summary->memory[i];
        g_autofree char *caption =
            g_strdup_printf("%s %s", summary_bytes((double)row->resident), row->moment);
        add_bar(picture, parts[i], memory_colours, MEMORY_PARTS, longest, caption);
        picture->y += LINE;
        int x = MARGIN;
        for (size_t part = 0; part < MEMORY_PARTS; part++) {
            g_autofree char *entry = g_strdup_printf("%s %s", summary_part_names[part],
                                                     summary_bytes((double)row->parts[part]));
            x = add_key(picture, x, memory_colours[part], entry);
        }
        picture->y += LINE / 2;
    }
}

void view_svg(const struct summary *summary, FILE *stream)
{
    struct picture picture = {g_string_new(nullptr), LINE};
    add_line(&picture, "heading", summary->title);
    picture.y += LINE + LINE / 4;
    for (int part = 0, x = MARGIN; part < BLOCK_PARTS; part++)
        x = add_key(&picture, x, block_colours[part], block_names[part]);
    for (size_t i = 0; i < RANKINGS; i++)
        add_ranking(&picture, &summary->rankings[i]);
    if (summary->memory_title)
        add_memory(&picture, summary);
    for (guint i = 0; i < summary->notes->len; i++)
        add_line(&picture, "faint", summary->notes->pdata[i]);

    fprintf(stream,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d'>\n"
            "<style>text { font: 11.5px 'DejaVu Sans Mono', Menlo, monospace; fill: #1f2933 }\n"
            ".heading { font-size: 14px; font-weight: bold } .faint { fill: #56616e }</style>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n%s</svg>\n",
            WIDTH, picture.y + MARGIN, WIDTH, picture.y + MARGIN, picture.body->str);
    g_string_free(picture.body, true);
}
