#include "read/flags.h"

#include "common/options.h"
#include "common/text.h"
#include "read/cursor.h"
#include <string.h>

GPtrArray *flags_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

void flags_add(GPtrArray *flags, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(flags, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void flags_append(GPtrArray *flags, const GPtrArray *more)
{
    static const char with_value[] = "-o|-MF|-MT|-MQ|-MJ|-*serialize-diagnostics";
    static const char alone[] = "-c|-S|-E|--|-M*|-Wp,-M*|--write-*dependencies|-*save-temps*|"
                                "-ftime-trace*|-Werror*|-Wfatal-errors|-pedantic-errors";
    for (guint i = 0; i < more->len; i++) {
        const char *flag = more->pdata[i];
        if (text_matches(flag, with_value))
            i++;
        else if (!text_matches(flag, alone))
            flags_add(flags, "%s", flag);
    }
}

void flags_remove(GPtrArray *flags, const char *flag)
{
    for (guint i; g_ptr_array_find_with_equal_func(flags, flag, g_str_equal, &i);)
        g_ptr_array_remove_index(flags, i);
}

char *flags_join(const GPtrArray *flags)
{
    GString *joined = g_string_new(NULL);
    for (guint i = 0; i < flags->len; i++) {
        g_autofree char *quoted = g_shell_quote(flags->pdata[i]);
        g_string_append_printf(joined, i ? " %s" : "%s", quoted);
    }
    return g_string_free(joined, FALSE);
}

void flags_drop_machine(GPtrArray *flags)
{
    for (guint i = 0; i < flags->len;)
        if (text_matches(flags->pdata[i], "-m32|-m64|-mx32|-march=*|-mcpu=*|-mtune=*|-mfpu=*|"
                                          "-mfpmath=*|-mabi=*|-mmcu=*|-mfloat-abi=*"))
            g_ptr_array_remove_index(flags, i);
        else
            i++;
}

const char *flags_value(const GPtrArray *flags, const char *prefix)
{
    for (guint i = flags->len; i-- > 0;)
        if (g_str_has_prefix(flags->pdata[i], prefix)) {
            const char *value = (const char *)flags->pdata[i] + strlen(prefix);
            /* As in `-x c++`. */
            return !*value && strlen(prefix) == 2 && i + 1 < flags->len ? flags->pdata[i + 1]
                                                                        : value;
        }
    return NULL;
}

bool flags_set_language(GPtrArray *flags, const char *path)
{
    const char *language = flags_value(flags, "-x");
    const char *standard = flags_value(flags, "-std=");
    bool is_cxx = language ? strstr(language, "++") != NULL
                           : (standard && strstr(standard, "++")) ||
                                 flags_value(flags, "--driver-mode=g++") ||
                                 text_matches(path, "*.cc|*.C|*.hh|*.?pp|*.?PP|*.?xx|*.?++|*.tcc");
    if (!language)
        flags_add(flags, is_cxx ? "-xc++" : "-xc");
    /* GCC's default, which is later than clang 14's. */
    if (is_cxx && !standard)
        flags_add(flags, "-std=gnu++17");
    return is_cxx;
}

CXCompilationDatabase flags_open_database(const char *build_dir)
{
    g_autofree char *directory = g_str_has_suffix(build_dir, "compile_commands.json")
                                     ? g_path_get_dirname(build_dir)
                                     : g_strdup(build_dir);
    g_autofree char *path = g_build_filename(directory, "compile_commands.json", NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        complain("-p %s: there is no %s", build_dir, path);
        return NULL;
    }
    CXCompilationDatabase_Error error;
    CXCompilationDatabase database = clang_CompilationDatabase_fromDirectory(directory, &error);
    CXCompileCommands commands = clang_CompilationDatabase_getAllCompileCommands(database);
    unsigned count = clang_CompileCommands_getSize(commands);
    clang_CompileCommands_dispose(commands);
    if (count)
        return database;
    complain("-p %s: no compile command can be read from %s", build_dir, path);
    clang_CompilationDatabase_dispose(database);
    return NULL;
}

/* A cross compiler's name starts with its target, as in arm-none-eabi-gcc. */
static void add_target_of(GPtrArray *flags, const char *compiler)
{
    g_autofree char *name = g_path_get_basename(compiler);
    g_auto(GStrv) parts = g_regex_split_simple("-(gcc|g\\+\\+|cc|c\\+\\+|clang)", name, 0, 0);
    if (parts[0] && parts[1] && text_matches(parts[0], "*-*|avr|msp430"))
        flags_add(flags, "--target=%s", parts[0]);
}

void flags_append_recorded(GPtrArray *flags, CXCompilationDatabase database, const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    CXCompileCommands commands = clang_CompilationDatabase_getCompileCommands(database, absolute);
    if (!commands)
        return;
    CXCompileCommand command = clang_CompileCommands_getCommand(commands, 0);
    g_autofree char *directory = take_string(clang_CompileCommand_getDirectory(command));
    g_autofree char *listed = take_string(clang_CompileCommand_getFilename(command));
    g_autofree char *source = g_canonicalize_filename(listed, directory);

    g_autoptr(GPtrArray) recorded = flags_new();
    g_autofree char *compiler = take_string(clang_CompileCommand_getArg(command, 0));
    add_target_of(recorded, compiler);
    for (unsigned i = 1; i < clang_CompileCommand_getNumArgs(command); i++) {
        g_autofree char *flag = take_string(clang_CompileCommand_getArg(command, i));
        g_autofree char *as_path = g_canonicalize_filename(flag, directory);
        if (!g_str_equal(as_path, source))
            flags_add(recorded, "%s", flag);
    }
    clang_CompileCommands_dispose(commands);

    flags_append(flags, recorded);
    /* Without -Xclang this would change the directory of the whole process. */
    flags_add(flags, "-Xclang");
    flags_add(flags, "-working-directory=%s", directory);
}
