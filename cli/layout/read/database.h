/* compile_commands.json. It is data: of each command, only the compiler's name and the flags that
 * can neither run a program nor write a file are kept. */
#ifndef LAYOUT_DATABASE_H
#define LAYOUT_DATABASE_H

#include <clang-c/CXCompilationDatabase.h>
#include <glib.h>

struct command {
    char *file; /* absolute */
    char *directory;
    char *compiler;
    GPtrArray *flags; /* as from flags_join_values */
};

void command_free(void *command);

/* NULL, after a message, if there is none that can be read. */
CXCompilationDatabase database_open(const char *build_dir);

/* The commands for C and C++ files. */
GPtrArray *database_commands(CXCompilationDatabase database);

/* A file that is not listed, such as a header, gets the command of the most similar one. */
struct command *database_find(CXCompilationDatabase database, const char *path);

#endif
