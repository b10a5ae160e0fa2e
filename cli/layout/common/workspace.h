/* The private temporary directory that holds every file the command writes. */
#ifndef LAYOUT_WORKSPACE_H
#define LAYOUT_WORKSPACE_H

#include <glib.h>

/* Makes the directory, or exits after a message. It is removed at exit and on a fatal signal. */
void workspace_open(void);
void workspace_remove(void);

/* A path in the directory. The caller frees it. */
char *workspace_path(const char *name);

/* Writes a file, and any directory that it needs; exits after a message if it cannot. */
void workspace_write(const char *path, const char *text, size_t length);

/* A path that no other call returns. Under g_autoptr its file is removed with it. */
typedef char Temporary;
Temporary *temporary_new(const char *suffix);
Temporary *temporary_source(const GString *text);
void temporary_free(Temporary *path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Temporary, temporary_free)

#endif
