#include "read/input.h"

#include "common/text.h"
#include "read/encoding.h"
#include "read/flags.h"
#include "read/triples.h"
#include <string.h>

/* Binary formats have a zero in this many bytes. */
enum { BINARY_HEADER = 64 };

static bool is_cxx(const GPtrArray *flags, const char *path, const char *compiler)
{
    const char *language = flags_value(flags, "-x");
    const char *standard = flags_value(flags, "-std=");
    if (language)
        return strstr(language, "++") != nullptr;
    return (standard && strstr(standard, "++")) || text_matches(path, CXX_FILES) ||
           (compiler && text_matches(compiler, "*++|*++-*|*++.exe") &&
            !text_matches(compiler, "*++*/*"));
}

static GPtrArray *machine_flags_of(const GPtrArray *flags, GPtrArray *for_preprocessor)
{
    GPtrArray *machine = flags_new();
    for (guint i = 0; i < flags->len; i++) {
        const char *flag = flags->pdata[i];
        if (!flag_is_for_output(flag) && !text_matches(flag, "-x*|--target=*|--driver-mode=*"))
            flags_add(flag_is_for_preprocessor(flag) ? for_preprocessor : machine, "%s", flag);
    }
    return machine;
}

/* With another target than the build's, its compiler and processor no longer apply. */
static void retarget(struct request *request, const struct options *options, const char *target)
{
    g_autofree char *implied =
        compiler_implied_triple(request->recorded_compiler, request->recorded_flags);
    const char *built_for = request->target ? request->target : implied;
    bool is_same = built_for ? g_str_equal(triple_name(built_for), triple_name(target))
                             : compiler_is_gnu(request->recorded_compiler) &&
                                   triple_is_this_machine(target) && !options->compiler;
    if (is_same && !built_for) {
        const struct toolchain *native = toolchain_get(options, request);
        is_same = native && g_str_equal(native->name, triple_name(target));
    }
    if (is_same)
        return;
    flags_remove(request->recorded_flags, FLAGS_FOR_ONE_TARGET);
    if (!strstr(request->recorded_compiler, "clang"))
        request->recorded_compiler = nullptr;
    request->target = target;
}

bool input_plan(struct input *input, const struct options *options, const struct command *recorded,
                const char *target)
{
    g_autoptr(GPtrArray) given = flags_join_values(options->flags);
    g_autoptr(GPtrArray) all = recorded ? flags_copy(recorded->flags) : flags_new();
    input->directory = recorded ? g_intern_string(recorded->directory) : nullptr;
    input->flags = flags_new();
    g_autoptr(GPtrArray) recorded_flags = machine_flags_of(all, input->flags);
    g_autoptr(GPtrArray) given_flags = machine_flags_of(given, input->flags);
    const char *compiler = recorded ? recorded->compiler : options->compiler;
    struct request request = {
        .recorded_compiler = recorded ? compiler : nullptr,
        .directory = input->directory,
        .recorded_flags = recorded_flags,
        .given_flags = given_flags,
        .target = flags_value(all, "--target="),
    };
    flags_append(all, given);
    request.is_cxx = is_cxx(all, input->path, compiler);
    flags_add(given_flags, request.is_cxx ? "-xc++" : "-xc");
    if (options->pack)
        flags_add(given_flags, "-fpack-struct=%u", options->pack);

    if (!target)
        target = flags_value(given, "--target=");
    if (target && recorded)
        retarget(&request, options, target);
    else if (target)
        request.target = target;
    input->toolchain = toolchain_get(options, &request);
    return input->toolchain != nullptr;
}

bool input_load(struct input *input, GError **error)
{
    if (!input->text) {
        g_autofree char *contents = nullptr;
        gsize length;
        if (!g_file_get_contents(input->path, &contents, &length, error))
            return false;
        input->text = g_string_new_len(contents, (gssize)length);
    }
    input->needs_copy |= encoding_convert(input->text, nullptr);
    if (memchr(input->text->str, '\0', MIN(input->text->len, BINARY_HEADER))) {
        g_set_error(
            error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
            "%s is neither source text nor an ELF or COFF file; UTF-16 needs a byte-order mark",
            input->path);
        return false;
    }
    /* GCC would take such a name for a file of flags. */
    g_autofree char *name = g_path_get_basename(input->path);
    input->needs_copy |= *name == '@';
    return true;
}

GPtrArray *input_compiler_command(const struct input *input)
{
    GPtrArray *command = flags_copy(input->toolchain->compiler.command);
    for (guint i = 0; i < input->flags->len; i++)
        g_ptr_array_insert(command, 1 + (int)i, g_strdup(input->flags->pdata[i]));
    /* A precompiled header is used only if it comes first, and would hide its types. */
    if (flags_value(command, "-include"))
        g_ptr_array_insert(command, 1, g_strdup("-include/dev/null"));
    return command;
}

GPtrArray *input_libclang_flags(const struct input *input)
{
    GPtrArray *flags = flags_new();
    if (flags_value(input->flags, "-include"))
        flags_add(flags, "-include/dev/null");
    flags_append(flags, input->flags);
    flags_append(flags, input->toolchain->libclang.command);
    /* Without -Xclang this would change the directory of the whole process. */
    if (input->directory) {
        flags_add(flags, "-Xclang");
        flags_add(flags, "-working-directory=%s", input->directory);
    }
    return flags;
}
