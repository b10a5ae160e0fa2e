/* The subcommands. Each takes the arguments from its own name on and returns the exit status. */
#ifndef SNUG_COMMAND_H
#define SNUG_COMMAND_H

#include "measure/quantity.h"

#include <argp.h>
#include <stdio.h>

int command_run(int argc, char **argv);
int command_compare(int argc, char **argv);
int command_overhead(int argc, char **argv);

/* What SNUG_MIN_ALIGN accepts. */
#define COMMAND_MIN_ALIGN ((struct quantity_rule){1, 2 << 20, true})

#define COMMAND_VS_OPTION(key)                                                                     \
    {"vs", key, "[NAME=]LIB.so", 0, "Also measure this allocator; may be repeated", 0}

/* Comes first in main. */
void command_start(void);

/* For an argp parser that runs in order: takes everything from the first word that is no option as
 * a program and its arguments, and insists on there being one. Other keys are unknown to it. */
error_t command_parse_program(int key, struct argp_state *state, const char *const **program);

/* A stream to the file, for its owner alone; or if `path` is NULL, to a copy of `fd`. Failure of
 * either ends the program. */
FILE *command_open_output(const char *path, int fd);
void command_close_output(FILE *stream);

#endif
