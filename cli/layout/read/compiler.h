/* Running a compiler, with no shell, on files in the workspace. */
#ifndef LAYOUT_COMPILER_H
#define LAYOUT_COMPILER_H

#include "common/workspace.h"
#include <stdint.h>

/* `command` is the program and its arguments, and `directory` may be NULL. What it prints is
 * appended to `output` and `errors`, where those are not NULL. True if it succeeds. */
bool compiler_run(const GPtrArray *command, const char *directory, GString *output,
                  GString *errors);

/* The first line that the compiler prints when given `flag` too, or NULL. */
char *compiler_ask(const GPtrArray *command, const char *flag);

/* Where it finds system headers. */
GPtrArray *compiler_header_directories(const GPtrArray *command);

/* The object, or NULL. */
Temporary *compiler_compile(const GPtrArray *command, const char *directory, const char *source,
                            GString *errors);

/* Diagnostics name the expression at index N as "COMPILER_EXPRESSIONS:N+1:". */
#define COMPILER_EXPRESSIONS "snug-expression"

/* Compiles `declarations` and then constant `expressions` from 0 to 255, and fills one of `values`
 * for each. Where `is_readable` is not NULL, it gets whether object.h can read the format. */
bool compiler_evaluate(const GPtrArray *command, const char *directory, const char *declarations,
                       const GPtrArray *expressions, uint8_t *values, bool *is_readable,
                       GString *errors);

#endif
