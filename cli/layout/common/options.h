/* The command line. */
#ifndef LAYOUT_OPTIONS_H
#define LAYOUT_OPTIONS_H

#include <glib.h>
#include <snug/layout.h>

enum { EXIT_CHECK_FAILED = 1, EXIT_TROUBLE = 2 };

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_SVG };

/* The arrays hold strings. */
struct options {
    GPtrArray *files; /* none for a whole project */
    GPtrArray *types;
    GPtrArray *excluded;
    GPtrArray *targets; /* one NULL if none was named */
    GPtrArray *flags;
    const char *build_dir;
    const char *compiler;
    enum format format;
    snug_reorder_options search;
    uint64_t min_saving;
    unsigned depth; /* how many levels of named types to open */
    uint32_t pack;
    uint32_t cache_line; /* 0 for each target's own */
    bool all;
    bool reorder;
    bool check;
    bool summary;
    bool colour;
};

/* Exits after --help or a bad argument. */
void options_parse(struct options *options, int argc, char **argv);

/* Prints one line on stderr under the command's name. */
G_GNUC_PRINTF(1, 2) void complain(const char *format, ...);

/* The same, unless the line has been printed before. For the main thread only. */
G_GNUC_PRINTF(1, 2) void complain_once(const char *format, ...);

#endif
