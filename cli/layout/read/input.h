/* A source file, and how it is compiled for one target. */
#ifndef LAYOUT_INPUT_H
#define LAYOUT_INPUT_H

#include "read/database.h"
#include "read/toolchain.h"

struct input {
    const char *path; /* as the compiler is given it */
    GString *text;    /* in UTF-8, where its encoding is known; NULL until input_load */
    bool needs_copy;  /* the compiler cannot read it for itself: it is a pipe, or was converted */
    const char *directory; /* the compiler's; NULL for this one */
    const struct toolchain *toolchain;
    GPtrArray *flags; /* for the preprocessor */
};

/* Finds the toolchain and flags for `input->path`. `recorded` and `target` may be NULL. False after
 * a message. */
bool input_plan(struct input *input, const struct options *options, const struct command *recorded,
                const char *target);

/* Reads the text, unless it is there already, and converts it. False if it cannot be read. */
bool input_load(struct input *input, GError **error);

/* The command line for one of the toolchain's front ends. */
GPtrArray *input_compiler_command(const struct input *input);
GPtrArray *input_libclang_flags(const struct input *input);

#endif
