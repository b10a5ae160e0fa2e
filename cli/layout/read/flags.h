/* Compiler flags, from the command line and from compile_commands.json. Each list owns its strings.
 */
#ifndef LAYOUT_FLAGS_H
#define LAYOUT_FLAGS_H

#include <clang-c/CXCompilationDatabase.h>
#include <glib.h>
#include <stdbool.h>

GPtrArray *flags_new(void);
G_GNUC_PRINTF(2, 3) void flags_add(GPtrArray *flags, const char *format, ...);

/* Leaves out the flags that would write a file or turn a warning into an error. */
void flags_append(GPtrArray *flags, const GPtrArray *more);

void flags_remove(GPtrArray *flags, const char *flag);
char *flags_join(const GPtrArray *flags);

/* Removes the flags that choose a processor, for use with another target. */
void flags_drop_machine(GPtrArray *flags);

/* What follows `prefix` in the last flag that starts with it, or NULL. */
const char *flags_value(const GPtrArray *flags, const char *prefix);

/* Settles whether `path` is C or C++, and says which. */
bool flags_set_language(GPtrArray *flags, const char *path);

/* NULL, after a message, if there is none that can be read. */
CXCompilationDatabase flags_open_database(const char *build_dir);

/* A file that is not listed, such as a header, gets the flags of the most similar one that is. */
void flags_append_recorded(GPtrArray *flags, CXCompilationDatabase database, const char *path);

#endif
