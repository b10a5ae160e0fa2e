/* Dot plots in SVG, drawn by gnuplot: a line for each row, and on it a mark for each contender. */
#ifndef SNUG_CHART_H
#define SNUG_CHART_H

#include "measure/contenders.h"
#include "measure/sample.h"

struct chart_panel {
    const char *axis;              /* what the marks measure */
    const struct estimate *points; /* row by row, one per contender; NAN draws nothing */
    bool is_logarithmic;
};

struct chart {
    const char *title;
    const struct contenders *contenders;
    size_t rows;
    const char *const *labels;
    size_t panel_count; /* side by side */
    struct chart_panel panels[2];
};

/* Ends the program if gnuplot is missing. Call it before spending time on measurements. */
void chart_require(void);

void chart_write(const struct chart *chart, int fd);

#endif
