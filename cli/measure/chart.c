#include "measure/chart.h"

#include "measure/process.h"
#include "measure/text.h"

#include <err.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Sizes in pixels. */
enum { WIDTH = 900, TOP = 40, AXIS = 70, KEY_LINE = 20, KEY_COLUMNS = 4, CHARACTER = 7, GAP = 30 };

/* Colours from Okabe and Ito's palette, and a shape each, so that no reader needs the colour. */
static const struct style {
    const char *colour;
    int shape;
} snug_styles[] = {{"#000000", 7}, {"#000000", 6}, {"#777777", 7}, {"#777777", 6}},
  peer_styles[] = {{"#d55e00", 5},  {"#0072b2", 9}, {"#009e73", 13}, {"#cc79a7", 11},
                   {"#e69f00", 15}, {"#56b4e9", 5}, {"#882255", 8},  {"#999933", 12}};

static const char *gnuplot;

void chart_require(void)
{
    if (!gnuplot && !(gnuplot = process_find("gnuplot")))
        errx(EXIT_FAILURE, "charts need gnuplot (Debian's gnuplot-nox), which is not on PATH");
}

/* Inside single quotes gnuplot expands nothing. It ends them at a line break or at a lone quote,
 * but miscounts doubled ones, so those become typographic apostrophes. */
static void print_string(FILE *script, const char *before, const char *text, const char *after)
{
    char *printable = text_printable(text);
    fprintf(script, "%s'", before);
    for (const char *next = printable; *next; next++) {
        if (*next == '\'')
            fputs("’", script);
        else
            fputc(*next, script);
    }
    fprintf(script, "'%s", after);
    free(printable);
}

static struct style style_of(const struct contenders *contenders, size_t index)
{
    bool is_snug = contenders->list[index].is_snug;
    size_t earlier = 0;
    for (size_t i = 0; i < index; i++)
        earlier += contenders->list[i].is_snug == is_snug;
    return is_snug ? snug_styles[earlier % COUNT_OF(snug_styles)]
                   : peer_styles[earlier % COUNT_OF(peer_styles)];
}

static void print_axis(FILE *script, const struct chart *chart, const struct chart_panel *panel)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < chart->rows * chart->contenders->count; i++) {
        if (panel->points[i].value > 0 || !panel->is_logarithmic) {
            least = fmin(least, panel->points[i].value);
            most = fmax(most, panel->points[i].value);
        }
    }
    if (least > most)
        least = most = 1;

    print_string(script, "set xlabel ", panel->axis, "\n");
    if (!panel->is_logarithmic) {
        double margin = fmax(most - least, 1) / 20;
        fprintf(script, "unset logscale x\nset xtics autofreq\nset xrange [%g:%g]\n",
                fmin(least, 0) - margin, most + margin);
        return;
    }
    double span = most / least, margin = fmax(pow(span, 0.04), 1.05);
    fprintf(script, "set logscale x\nset xrange [%g:%g]\nset xtics (", least / margin,
            most * margin);
    /* Tenths of a decade's start, chosen to give about ten ticks over the span. */
    static const int fine[] = {10, 11, 12, 13, 14, 16, 18, 20, 25, 30, 40, 50, 60, 70, 80, 90, 0},
                     medium[] = {10, 15, 20, 30, 50, 70, 0}, coarse[] = {10, 20, 50, 0},
                     decades[] = {10, 0};
    span = pow(span, (double)chart->panel_count);
    const int *ticks = span < 8 ? fine : span < 40 ? medium : span < 1e4 ? coarse : decades;
    for (int decade = (int)floor(log10(least)) - 2; decade <= log10(most); decade++)
        for (const int *tick = ticks; *tick; tick++)
            fprintf(script, "%g,", *tick * pow(10, decade));
    fputs("1)\n", script);
}

static size_t key_lines(const struct chart *chart)
{
    return (chart->contenders->count + KEY_COLUMNS - 1) / KEY_COLUMNS;
}

static void print_marks(FILE *script, const struct chart *chart, const struct chart_panel *panel,
                        size_t height)
{
    size_t count = chart->contenders->count;
    fputs("plot ", script);
    for (size_t i = 0; i < count; i++) {
        struct style style = style_of(chart->contenders, i);
        fprintf(script, "'-' with xerrorbars pt %d ps 0.7 lc rgb '%s'", style.shape, style.colour);
        print_string(script, " title ",
                     panel == chart->panels ? chart->contenders->list[i].name : "", "");
        fprintf(script, " at screen %g,screen %zu./%zu%s", 0.16 + 0.2 * (double)(i % KEY_COLUMNS),
                KEY_LINE * (key_lines(chart) - i / KEY_COLUMNS), height,
                i + 1 < count ? ", " : "\n");
    }
    for (size_t i = 0; i < count; i++) {
        /* Each contender has its own height within a row, so that equal marks stay apart. */
        double shift = 0.7 * (((double)i + 0.5) / (double)count - 0.5);
        fputs("1 -9 0\n", script); /* off the plot: gnuplot refuses a series with no points */
        for (size_t row = 0; row < chart->rows; row++) {
            struct estimate point = panel->points[row * count + i];
            if (isfinite(point.value))
                fprintf(script, "%g %g %g\n", point.value, (double)row + shift,
                        fmax(fabs(point.value) * point.spread, 0));
        }
        fputs("e\n", script);
    }
}

static void print_script(FILE *script, const struct chart *chart)
{
    size_t longest = 0, count = chart->contenders->count;
    for (size_t row = 0; row < chart->rows; row++)
        if (longest < strlen(chart->labels[row]))
            longest = strlen(chart->labels[row]);
    size_t left = CHARACTER * longest + GAP;
    size_t bottom = AXIS + KEY_LINE * key_lines(chart) + KEY_LINE / 2;
    size_t height = TOP + chart->rows * (16 + 3 * count) + bottom;
    size_t panel_width = (WIDTH - left) / chart->panel_count;

    fprintf(script,
            "set encoding utf8\n"
            "set terminal svg size %d,%zu font 'sans-serif,12' noenhanced background 'white'\n"
            "set multiplot\nset border 1 lc rgb '#666666'\nset errorbars 0\n"
            "set xtics nomirror out format '%%.10g'\nunset mxtics\nset ytics scale 0\n"
            "set grid xtics back lt 1 lc rgb '#d4d4d4'\nset yrange [%zu-0.5:-0.5]\n"
            "set tmargin at screen 1-%d./%zu\nset bmargin at screen %zu./%zu\n"
            "set key reverse Left samplen 1\n"
            "set for [row=0:%zu-1:2] object rectangle from graph 0,first row-0.5 "
            "to graph 1,first row+0.5 behind fc rgb '#f3f3f3' fs solid noborder\n",
            WIDTH, height, chart->rows, TOP, height, bottom, height, chart->rows);
    print_string(script, "set label 1 ", chart->title,
                 " at screen 0.5,screen 1 center offset 0,-1.2 font ',14'\n");
    for (size_t row = 0; row < chart->rows; row++) {
        print_string(script, row ? "," : "set ytics (", chart->labels[row], " ");
        fprintf(script, "%zu%s", row, row + 1 < chart->rows ? "" : ")\n");
    }
    for (size_t i = 0; i < chart->panel_count; i++) {
        fprintf(script, "set lmargin at screen %zu./%d\nset rmargin at screen %zu./%d\n",
                left + i * panel_width, WIDTH, left + (i + 1) * panel_width - GAP, WIDTH);
        print_axis(script, chart, &chart->panels[i]);
        print_marks(script, chart, &chart->panels[i], height);
        fputs("unset ytics\nunset label\n", script);
    }
    fputs("unset multiplot\n", script);
}

void chart_write(const struct chart *chart, int fd)
{
    chart_require();
    FILE *script = must_have(fdopen(process_scratch_file(), "w+"));
    print_script(script, chart);
    if (fseek(script, 0, SEEK_SET) != 0)
        err(EXIT_FAILURE, "cannot write the chart's script");

    pid_t child = process_fork(SIGTERM);
    if (!child) {
        dup2(fileno(script), STDIN_FILENO);
        dup2(fd, STDOUT_FILENO);
        process_exec(gnuplot, (const char *[]){"gnuplot", "--default-settings", nullptr});
    }
    if (process_wait(child))
        errx(EXIT_FAILURE, "gnuplot could not draw the chart");
    fclose(script);
}
