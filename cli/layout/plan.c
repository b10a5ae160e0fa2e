#include "plan.h"

#include "common/text.h"
#include "common/workspace.h"
#include "read/compiler.h"
#include "read/flags.h"
#include "read/object.h"
#include <string.h>
#include <sys/stat.h>

struct plan {
    const struct options *options;
    CXCompilationDatabase database;
    GArray *analyses;
};

/* Where a compiler is installed does not tell: the program on PATH may be a script. */
static const GPtrArray *own_directories(const struct toolchain *toolchain)
{
    static GHashTable *known;
    known = known ? known : g_hash_table_new(nullptr, nullptr);
    if (!g_hash_table_contains(known, toolchain))
        g_hash_table_insert(known, (void *)(uintptr_t)toolchain,
                            compiler_header_directories(toolchain->compiler.command));
    return g_hash_table_lookup(known, toolchain);
}

/* The system's headers, the compiler's own, and those that the flags call system headers. */
static GPtrArray *foreign_directories(const struct input *input)
{
    static const char *const prefixes[] = {"-isystem", "-idirafter", "-isysroot", "--sysroot="};
    GPtrArray *directories = flags_new();
    flags_add(directories, "/usr");
    flags_add(directories, "%s", path_resolve(CLANG_RESOURCE_DIR, nullptr));
    g_ptr_array_add(directories, workspace_path(""));
    if (!input->toolchain)
        return directories;
    bool has_compiler = input->toolchain->compiler.command != nullptr;
    g_autoptr(GPtrArray) flags =
        has_compiler ? input_compiler_command(input) : input_libclang_flags(input);
    if (has_compiler && input->directory)
        flags_append(directories, own_directories(input->toolchain));
    for (guint i = 0; i < flags->len; i++)
        for (size_t p = 0; p < G_N_ELEMENTS(prefixes); p++)
            if (g_str_has_prefix(flags->pdata[i], prefixes[p]))
                flags_add(
                    directories, "%s",
                    path_resolve((char *)flags->pdata[i] + strlen(prefixes[p]), input->directory));
    return directories;
}

static bool add_targets(struct plan *plan, struct analysis analysis, const struct command *recorded)
{
    const GPtrArray *targets = plan->options->targets;
    const GString *text = analysis.input.text;
    struct stat status;
    analysis.source_size = stat(analysis.input.path, &status) == 0 ? status.st_size : 0;
    for (guint t = 0; t < targets->len; t++) {
        if (!input_plan(&analysis.input, plan->options, recorded, targets->pdata[t]))
            return false;
        analysis.input.text = text ? g_string_new_len(text->str, (gssize)text->len) : nullptr;
        analysis.selection.directory = analysis.input.directory;
        analysis.selection.foreign = foreign_directories(&analysis.input);
        g_array_append_val(plan->analyses, analysis);
    }
    return true;
}

static bool plan_file(struct plan *plan, guint number)
{
    const struct options *options = plan->options;
    const char *path = options->files->pdata[number];
    struct analysis analysis = {.input.path = path, .selection.options = options, .file = number};
    if (object_is_at(path)) {
        if (options->targets->pdata[0] || options->compiler || options->pack ||
            options->flags->len) {
            complain("%s is already compiled, so --target, --cc, --pack and flags cannot apply",
                     path);
            return false;
        }
        analysis.selection.root = path_resolve(".", nullptr);
        analysis.selection.foreign = foreign_directories(&analysis.input);
        g_array_append_val(plan->analyses, analysis);
        return true;
    }

    if (g_file_test(path, G_FILE_TEST_IS_DIR) || g_str_has_suffix(path, "compile_commands.json")) {
        complain("%s is not a source file; for a whole project, put -p before it", path);
        return false;
    }

    /* It is read here, and only once, because it may be a pipe. */
    g_autoptr(GError) error = nullptr;
    analysis.input.needs_copy =
        !g_file_test(path, G_FILE_TEST_IS_REGULAR) || text_matches(path, "/dev/*|/proc/*");
    if (!input_load(&analysis.input, &error)) {
        complain("%s", error->message);
        return false;
    }
    /* A build's flags bring their own directory, and a compiler takes - and @ for its own. */
    if (options->build_dir || strchr("-@", *path)) {
        g_autofree char *absolute = g_canonicalize_filename(path, nullptr);
        path = analysis.input.path = g_intern_string(absolute);
    }
    analysis.selection.named = path;
    analysis.selection.named_path = path_resolve(path, nullptr);
    struct command *recorded = plan->database ? database_find(plan->database, path) : nullptr;
    bool planned = add_targets(plan, analysis, recorded);
    g_clear_pointer(&recorded, command_free);
    g_string_free(analysis.input.text, TRUE);
    return planned;
}

static const char *common_directory(const GPtrArray *commands)
{
    g_autofree char *common = nullptr;
    for (guint i = 0; i < commands->len; i++) {
        const char *path = path_resolve(((struct command *)commands->pdata[i])->file, nullptr);
        common = common ? common : g_strdup(path);
        while (!path_below(common, path))
            *strrchr(common, '/') = '\0';
    }
    return g_intern_string(common);
}

static bool plan_project(struct plan *plan)
{
    static struct claims claims;
    claims.precedences = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autoptr(GPtrArray) commands = database_commands(plan->database);
    struct selection selection = {
        .options = plan->options, .root = common_directory(commands), .claims = &claims};
    for (guint i = 0; i < commands->len; i++) {
        const struct command *command = commands->pdata[i];
        struct analysis analysis = {.input.path = g_intern_string(command->file),
                                    .selection = selection};
        if (!selection_excludes(&selection, path_resolve(command->file, nullptr)) &&
            !add_targets(plan, analysis, command)) {
            complain("that is for %s, which --exclude can leave out", command->file);
            return false;
        }
    }
    if (plan->analyses->len == 0)
        complain("-p %s: no C or C++ file is left to read", plan->options->build_dir);
    return plan->analyses->len > 0;
}

GArray *plan_analyses(const struct options *options)
{
    /* Static, so that what is left for the system to free is not taken for a leak. */
    static struct plan plan;
    plan = (struct plan){options, nullptr, g_array_new(FALSE, FALSE, sizeof(struct analysis))};
    if (options->build_dir && !(plan.database = database_open(options->build_dir)))
        return nullptr;
    for (guint i = 0; i < options->files->len; i++)
        if (!plan_file(&plan, i))
            return nullptr;
    return options->files->len || plan_project(&plan) ? plan.analyses : nullptr;
}
