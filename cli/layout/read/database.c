#include "read/database.h"

#include "common/options.h"
#include "common/text.h"
#include "read/cursor.h"
#include "read/flags.h"
#include "read/triples.h"
#include <string.h>

void command_free(void *command)
{
    struct command *freed = command;
    g_free(freed->file);
    g_free(freed->directory);
    g_free(freed->compiler);
    g_ptr_array_unref(freed->flags);
    g_free(freed);
}

CXCompilationDatabase database_open(const char *build_dir)
{
    g_autofree char *directory = g_str_has_suffix(build_dir, "compile_commands.json")
                                     ? g_path_get_dirname(build_dir)
                                     : g_strdup(build_dir);
    g_autofree char *path = g_build_filename(directory, "compile_commands.json", nullptr);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        complain("-p %s: there is no %s", build_dir, path);
        return nullptr;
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
    return nullptr;
}

/* A list of what is allowed, because compilers keep gaining flags that load code. */
static bool is_safe(const char *flag)
{
    static const char plain[] = "-std=*|-ansi|-x[a-z]*|-O*|-pthread|-undef|-trigraphs|-nostdinc*|"
                                "-nostdlibinc|--sysroot=*|-isysroot*|--target=*|-stdlib=*|"
                                "--driver-mode=*";
    static const char with_value[] =
        "-fpack-struct=*|-f*abi-*=*|-f*-charset=*|-fsanitize=*|-fvisibility=*|-fconstexpr-*=*|"
        "-f*-depth=*|-fms*-version=*|-fgnuc-version=*|-fstrict-flex-arrays=*|-faligned-new=*|"
        "-fcf-protection=*|-ffp-*=*|-fexcess-precision=*|-fsso-struct=*|"
        "-fno-sanitize=*|-fsanitize-address-field-padding=*|-fopenmp=*|-fopenmp-version=*|-fmax-"
        "type-align=*|"
        "-fnew-alignment=*|-frandomize-layout-seed=*";
    static const char runs_or_writes[] =
        "-f*plugin*|-f*module*|-fno-integrated-*|-f*offload*|-frepo|-fcompare-*|-fsave-*";
    /* GCC hands a value on as a word of its own, where @ would read more flags from a file. */
    if (g_regex_match_simple("^(-[DUI]|-i[a-z]+)@", flag, 0, 0))
        return false;
    if (flag_is_for_preprocessor(flag) || text_matches(flag, plain))
        return true;
    /* A value with a slash could name a file of the project's, such as a spec file. */
    if (strchr(flag, '/') || text_matches(flag, runs_or_writes))
        return false;
    return text_matches(flag, "-m*|-specs=*|--specs=*") || text_matches(flag, with_value) ||
           (g_str_has_prefix(flag, "-f") && !strchr(flag, '='));
}

/* Adds the GNU spelling of one of Microsoft's flags, if it bears on layout. */
static void translate(GPtrArray *words, const char *word, bool is_value)
{
    static const struct {
        const char *from;
        const char *to;
    } spellings[] = {{"D", "-D"},
                     {"U", "-U"},
                     {"I", "-I"},
                     {"FI", "-include"},
                     {"external:I", "-isystem"},
                     {"imsvc", "-isystem"},
                     {"std:", "-std="},
                     {"TP", "-xc++"},
                     {"TC", "-xc"},
                     {"Zp", "-fpack-struct="}};
    if (is_value || text_matches(word, "-m32|-m64|--target=*"))
        flags_add(words, "%s", word);
    else if (text_matches(word, "[-/]Zp"))
        flags_add(words, "-fpack-struct=1");
    else if (text_matches(word, "[-/]*"))
        for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
            if (g_str_has_prefix(word + 1, spellings[i].from))
                flags_add(words, "%s%s", spellings[i].to, word + 1 + strlen(spellings[i].from));
}

static GPtrArray *read_words(CXCompileCommand recorded, const struct command *command)
{
    GPtrArray *words = flags_new();
    bool is_microsoft = compiler_is_microsoft(command->compiler);
    for (unsigned i = 1; i < clang_CompileCommand_getNumArgs(recorded); i++) {
        g_autofree char *word = take_string(clang_CompileCommand_getArg(recorded, i));
        const char *last = words->len ? words->pdata[words->len - 1] : "";
        if (is_microsoft) {
            translate(words, word, text_matches(last, "-[DUI]|-include|-isystem"));
        } else if (text_matches(word, "-Wp,-[DUI]*")) {
            flags_add_words(words, g_strdelimit(word + strlen("-Wp,"), ",", ' '));
        } else if (!text_matches(word, "-Xclang|-Xpreprocessor")) {
            flags_add(words, "%s", word);
        }
    }
    return words;
}

static struct command *read_command(CXCompileCommand recorded)
{
    struct command *command = g_new(struct command, 1);
    g_autofree char *directory = take_string(clang_CompileCommand_getDirectory(recorded));
    g_autofree char *file = take_string(clang_CompileCommand_getFilename(recorded));
    command->directory = g_canonicalize_filename(directory, nullptr);
    command->file = g_canonicalize_filename(file, command->directory);
    command->compiler = take_string(clang_CompileCommand_getArg(recorded, 0));

    g_autoptr(GPtrArray) words = read_words(recorded, command);
    g_autoptr(GPtrArray) flags = flags_join_values(words);
    command->flags = flags_new();
    for (guint i = 0; i < flags->len; i++) {
        const char *flag = flags->pdata[i];
        if (flag_is_for_output(flag) || !text_matches(flag, "[-@]*"))
            continue;
        if (is_safe(flag))
            flags_add(command->flags, "%s", flag);
        /* The other -f flags with a value tune the optimiser. */
        else if (!text_matches(flag, "-f*=*") || text_matches(flag, "*plugin*|*module*"))
            complain_once("leaving out %s, which snug does not know to be safe", flag);
    }
    return command;
}

GPtrArray *database_commands(CXCompilationDatabase database)
{
    GPtrArray *commands = g_ptr_array_new_with_free_func(command_free);
    CXCompileCommands all = clang_CompilationDatabase_getAllCompileCommands(database);
    for (unsigned i = 0; i < clang_CompileCommands_getSize(all); i++) {
        CXCompileCommand recorded = clang_CompileCommands_getCommand(all, i);
        g_autofree char *file = take_string(clang_CompileCommand_getFilename(recorded));
        if (text_matches(file, "*.c|*.h|" CXX_FILES))
            g_ptr_array_add(commands, read_command(recorded));
    }
    clang_CompileCommands_dispose(all);
    return commands;
}

struct command *database_find(CXCompilationDatabase database, const char *path)
{
    CXCompileCommands found = clang_CompilationDatabase_getCompileCommands(database, path);
    struct command *command =
        found ? read_command(clang_CompileCommands_getCommand(found, 0)) : nullptr;
    clang_CompileCommands_dispose(found);
    return command;
}
