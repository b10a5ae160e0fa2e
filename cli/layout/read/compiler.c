#include "read/compiler.h"

#include "common/text.h"
#include "read/flags.h"
#include "read/object.h"
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void append_file(GString *text, const char *path)
{
    g_autofree char *contents = nullptr;
    if (text && g_file_get_contents(path, &contents, nullptr, nullptr))
        g_string_append(text, contents);
}

/* GLib's spawning would fork to change directory, which is slow in a process that holds LLVM. */
bool compiler_run(const GPtrArray *command, const char *directory, GString *output, GString *errors)
{
    g_autoptr(GPtrArray) arguments = flags_copy(command);
    g_ptr_array_add(arguments, nullptr);
    g_autofree char *temporaries = workspace_path("");
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
    environment = g_environ_setenv(environment, "TMPDIR", temporaries, TRUE);
    environment = g_environ_setenv(environment, "CCACHE_DISABLE", "1", TRUE);

    g_autoptr(Temporary) printed = temporary_new(".out");
    g_autoptr(Temporary) complaints = temporary_new(".err");
    posix_spawn_file_actions_t setup;
    posix_spawn_file_actions_init(&setup);
    posix_spawn_file_actions_addopen(&setup, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&setup, STDOUT_FILENO, output ? printed : "/dev/null",
                                     O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
    posix_spawn_file_actions_addopen(&setup, STDERR_FILENO, complaints, O_WRONLY | O_CREAT,
                                     S_IRUSR | S_IWUSR);
    if (directory)
        posix_spawn_file_actions_addchdir_np(&setup, directory);
    pid_t child;
    int status = -1;
    int error = posix_spawn(&child, command->pdata[0], &setup, nullptr, (char **)arguments->pdata,
                            environment);
    posix_spawn_file_actions_destroy(&setup);
    if (!error)
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    else if (errors)
        g_string_append_printf(errors, "cannot run %s in %s: %s\n", (const char *)command->pdata[0],
                               directory ? directory : ".", g_strerror(error));
    append_file(output, printed);
    append_file(errors, complaints);
    return status == 0;
}

char *compiler_ask(const GPtrArray *command, const char *flag)
{
    g_autoptr(GPtrArray) asking = flags_copy(command);
    g_autoptr(GString) answer = g_string_new(nullptr);
    flags_add(asking, "%s", flag);
    if (!compiler_run(asking, nullptr, answer, nullptr) || answer->len == 0)
        return nullptr;
    return g_strndup(answer->str, strcspn(answer->str, "\r\n"));
}

GPtrArray *compiler_header_directories(const GPtrArray *command)
{
    g_autoptr(GPtrArray) asking = flags_copy(command);
    g_autoptr(GString) answer = g_string_new(nullptr);
    flags_remove(asking, "-I*");
    flags_add_words(asking, "-E -v /dev/null");
    compiler_run(asking, nullptr, nullptr, answer);
    GPtrArray *directories = flags_new();
    char *rest = strstr(answer->str, "#include <...>");
    for (strsep(&rest, "\n"); rest && *rest == ' ';)
        flags_add(directories, "%s", path_resolve(strsep(&rest, "\n") + 1, nullptr));
    return directories;
}

Temporary *compiler_compile(const GPtrArray *command, const char *directory, const char *source,
                            GString *errors)
{
    g_autoptr(Temporary) object = temporary_new(".o");
    g_autoptr(GPtrArray) compiling = flags_copy(command);
    flags_add_words(compiling, "-w -pipe -c");
    flags_add(compiling, "-o%s", object);
    flags_add(compiling, "%s", source);
    return compiler_run(compiling, directory, nullptr, errors) ? g_steal_pointer(&object) : nullptr;
}

/* The values follow a label in the object's data, where they can be found in any format. */
bool compiler_evaluate(const GPtrArray *command, const char *directory, const char *declarations,
                       const GPtrArray *expressions, uint8_t *values, bool *is_readable,
                       GString *errors)
{
    static const char label[] = "\1snug\2values\3";
    g_autoptr(GString) source = g_string_new(declarations);
    g_string_append(source, "\n__attribute__((__used__)) static const char snug_values[] = {");
    for (const char *letter = label; *letter; letter++)
        g_string_append_printf(source, "%d,", *letter);
    g_string_append(source, "\n#line 1 \"" COMPILER_EXPRESSIONS "\"\n");
    for (guint i = 0; i < expressions->len; i++)
        g_string_append_printf(source, "(char)(%s),\n", (const char *)expressions->pdata[i]);
    g_string_append(source, "1};\n");

    g_autoptr(Temporary) path = temporary_source(source);
    g_autoptr(Temporary) object = compiler_compile(command, directory, path, errors);
    g_autofree char *bytes = nullptr;
    gsize size;
    if (!object || !g_file_get_contents(object, &bytes, &size, nullptr))
        return false;
    const char *found = memmem(bytes, size, label, strlen(label));
    if (!found || (size_t)(found - bytes) + strlen(label) + expressions->len > size)
        return false;
    memcpy(values, found + strlen(label), expressions->len);
    if (is_readable)
        *is_readable = object_is_at(object);
    return true;
}
