/* What the terminal's view and the picture both show. All text is printable. */
#ifndef SNUG_SUMMARY_H
#define SNUG_SUMMARY_H

#include "profile.h"

struct summary_options {
    size_t rows;  /* of each ranking */
    size_t depth; /* sites that agree in so many frames share a row */
};

struct summary_row {
    char *label;
    uint64_t align;
    struct profile_figures figures;
    char *amount;  /* the figure that it is ranked by */
    bool is_rough; /* that rests on few samples */
};

struct ranking {
    char *title;
    enum profile_figure figure; /* by which the rows are in falling order */
    uint64_t total;             /* of that, over all sites */
    GPtrArray *rows;
};

enum { RANKINGS = 3, MEMORY_MOMENTS = 2, MEMORY_PARTS = 6 };

extern const char *const summary_part_names[MEMORY_PARTS];

/* The parts add up to `resident`. The last is negative if enough of the others is untouched. */
struct memory_row {
    const char *moment;
    uint64_t resident;
    int64_t parts[MEMORY_PARTS];
};

struct summary {
    char *title;
    struct ranking rankings[RANKINGS];
    char *memory_title; /* NULL if it was never measured */
    struct memory_row memory[MEMORY_MOMENTS];
    GPtrArray *notes;
};

struct summary summary_make(const struct profile *profile, struct summary_options options);

/* A process's memory near its peak, and then at the source's moment. False if it is unknown. */
bool summary_measure(const struct profile *profile, const struct profile_process *process,
                     struct memory_row *rows);

/* "24 B" for a row's mean request, and "1.50 MiB". Both last until the program ends. */
const char *summary_asked(const struct summary_row *row);
const char *summary_bytes(double bytes);

/* A copy of at most so many characters. */
char *summary_shorten(const char *text, size_t width);

#endif
