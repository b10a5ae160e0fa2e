#include "common/workspace.h"

#include "common/options.h"
#include <ftw.h>
#include <glib-unix.h>
#include <stdio.h>
#include <stdlib.h>

enum { OPEN_DIRECTORIES = 8 };

static char *root;

static int remove_entry(const char *path, [[maybe_unused]] const struct stat *status,
                        [[maybe_unused]] int kind, [[maybe_unused]] struct FTW *place)
{
    remove(path);
    return 0;
}

void workspace_remove(void)
{
    nftw(root, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
}

static gboolean die(void *number)
{
    workspace_remove();
    signal(GPOINTER_TO_INT(number), SIG_DFL);
    raise(GPOINTER_TO_INT(number));
    return G_SOURCE_REMOVE;
}

static void *await_signals([[maybe_unused]] void *unused)
{
    for (;;)
        g_main_context_iteration(nullptr, TRUE);
    return nullptr;
}

void workspace_open(void)
{
    g_autoptr(GError) error = nullptr;
    g_autofree char *made = g_dir_make_tmp("snug-layout-XXXXXX", &error);
    if (!made) {
        complain("%s", error->message);
        exit(EXIT_TROUBLE);
    }
    root = realpath(made, nullptr);
    atexit(workspace_remove);

    static const int fatal[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++)
        if (signal(fatal[i], SIG_IGN) != SIG_IGN)
            g_unix_signal_add(fatal[i], die, GINT_TO_POINTER(fatal[i]));
    g_thread_unref(g_thread_new("signals", await_signals, nullptr));
}

char *workspace_path(const char *name)
{
    return g_build_filename(root, name, nullptr);
}

void workspace_write(const char *path, const char *text, size_t length)
{
    g_autofree char *directory = g_path_get_dirname(path);
    g_autoptr(GError) error = nullptr;
    g_mkdir_with_parents(directory, S_IRWXU);
    if (!g_file_set_contents_full(path, text, (gssize)length, G_FILE_SET_CONTENTS_NONE,
                                  S_IRUSR | S_IWUSR, &error)) {
        complain("%s", error->message);
        exit(EXIT_TROUBLE);
    }
}

Temporary *temporary_new(const char *suffix)
{
    static int made;
    return g_strdup_printf("%s/%d%s", root, g_atomic_int_add(&made, 1), suffix);
}

Temporary *temporary_source(const GString *text)
{
    Temporary *path = temporary_new(".c");
    workspace_write(path, text->str, text->len);
    return path;
}

void temporary_free(Temporary *path)
{
    remove(path);
    g_free(path);
}
