#include "read/toolchain.h"

#include "common/text.h"
#include "read/compiler.h"
#include "read/flags.h"
#include "read/stand_ins.h"
#include "read/triples.h"
#include <string.h>

enum { USUAL_CACHE_LINE = 64 };

/* A build may have used a later compiler than the one here, or another kind. This returns the index
 * of the flag that `errors` name, or else of the last that chooses a processor or a standard. */
static int find_refused(const GPtrArray *flags, const char *errors)
{
    int refused = -1;
    for (guint i = 0; i < flags->len; i++) {
        const char *flag = flags->pdata[i];
        const char *value = strchr(flag, '=');
        if (strstr(errors, flag) || (value && strlen(value) > 3 && strstr(errors, value + 1)))
            return (int)i;
        if (text_matches(flag, "-m*=*|-std=*"))
            refused = (int)i;
    }
    return refused;
}

/* A standard's name before it was published, which older compilers know it by. */
static char *draft_of(const char *flag)
{
    static const char *const drafts[][2] = {{"++20", "++2a"}, {"++23", "++2b"},
                                            {"++26", "++2c"}, {"c23", "c2x"},
                                            {"u23", "u2x"},   {"++latest", "++2b"}};
    for (size_t i = 0; g_str_has_prefix(flag, "-std=") && i < G_N_ELEMENTS(drafts); i++)
        if (g_str_has_suffix(flag, drafts[i][0]))
            return g_strdup_printf("%.*s%s", (int)(strlen(flag) - strlen(drafts[i][0])), flag,
                                   drafts[i][1]);
    return nullptr;
}

/* Runs `start`, the `optional` flags that it takes, and then `required`. The others are removed
 * from `optional`, and named unless libclang only helps a compiler. */
static bool start_front_end(struct toolchain *toolchain, bool is_libclang, const char *directory,
                            const GPtrArray *start, GPtrArray *optional, const GPtrArray *required,
                            GString *errors)
{
    struct front_end *front_end = is_libclang ? &toolchain->libclang : &toolchain->compiler;
    g_autoptr(GPtrArray) command = flags_copy(start);
    flags_append(command, optional);
    flags_append(command, required);
    if (target_traits_read(&front_end->traits, is_libclang, command, directory,
                           g_string_truncate(errors, 0))) {
        front_end->command = g_steal_pointer(&command);
        return true;
    }
    int refused = find_refused(optional, errors->str);
    if (refused < 0)
        return false;
    g_autofree char *flag = g_ptr_array_steal_index(optional, (guint)refused);
    char *draft = draft_of(flag);
    if (draft)
        g_ptr_array_insert(optional, refused, draft);
    if (!start_front_end(toolchain, is_libclang, directory, start, optional, required, errors))
        return false;
    if (!draft && !(is_libclang && toolchain->compiler.command))
        complain_once("leaving out %s, which %s does not take", flag, front_end->traits.compiler);
    return true;
}

/* A spec file can run programs, so a build may name only those that come with the compiler. */
static GPtrArray *with_own_specs(const GPtrArray *start, const GPtrArray *recorded)
{
    GPtrArray *flags = flags_new();
    for (guint i = 0; i < recorded->len; i++) {
        const char *flag = recorded->pdata[i];
        if (!text_matches(flag, "-specs=*|--specs=*")) {
            flags_add(flags, "%s", flag);
            continue;
        }
        g_autofree char *question = g_strconcat("-print-file-name", strchr(flag, '='), nullptr);
        g_autofree char *path = compiler_ask(start, question);
        if (path && g_path_is_absolute(path))
            flags_add(flags, "-specs=%s", path);
        else
            complain_once("leaving out %s, which does not come with the compiler", flag);
    }
    return flags;
}

/* Adds the flags that choose `triple`. False, with the reason in `errors`, if none are known. */
static bool choose_target(GPtrArray *start, const char *triple, GString *errors)
{
    g_autofree char *version = compiler_ask(start, "--version");
    g_autofree char *machine = compiler_ask(start, "-dumpmachine");
    if (version && strstr(version, "clang"))
        flags_add(start, "--target=%s", triple);
    else if (machine && triple_gcc_flags(triple, machine))
        flags_add_words(start, triple_gcc_flags(triple, machine));
    else
        g_string_printf(errors, "it compiles for %s, not %s", machine ? machine : "?",
                        triple_name(triple));
    return errors->len == 0;
}

/* `triple` is NULL for the program's own. The target's usual compiler may spell it otherwise. */
static bool start_compiler(struct toolchain *toolchain, const struct request *request,
                           const char *program, const char *triple, bool is_usual, GString *errors)
{
    struct front_end *compiler = &toolchain->compiler;
    g_autoptr(GPtrArray) start = flags_new();
    flags_add(start, "%s", program);
    if (triple && !choose_target(start, triple, errors) && !is_usual)
        return false;
    g_autoptr(GPtrArray) recorded = with_own_specs(start, request->recorded_flags);
    if (!start_front_end(toolchain, false, request->directory, start, recorded,
                         request->given_flags, errors))
        return false;
    /* GCC 5 is still Debian's for AVR. Its default is C++98, in which few of today's headers
     * compile. */
    if (request->is_cxx && !request->directory &&
        text_matches(compiler->traits.compiler, "gcc 5.*") &&
        !flags_value(compiler->command, "-std="))
        flags_add(compiler->command, "-std=gnu++14");
    if (!compiler->traits.has_library)
        flags_add(compiler->command, "-ffreestanding");
    if (!triple_is_this_machine(compiler->traits.triple))
        stand_ins_add_library(compiler->command);
    return true;
}

static char *find_usual(const char *triple)
{
    g_autofree char *names = triple_usual_compilers(triple);
    char *program = nullptr;
    for (char *name, *rest = names; !program && (name = strsep(&rest, " "));)
        program = *name ? g_find_program_in_path(name) : nullptr;
    return program;
}

/* The program on PATH that has the recorded compiler's name. Its own path is never run. */
static char *find_recorded(const char *recorded)
{
    g_autofree char *name = g_path_get_basename(recorded);
    char *program = compiler_is_gnu(name) ? g_find_program_in_path(name) : nullptr;
    if (!program)
        complain_once("%s is not a GCC or clang on PATH; --cc names one", recorded);
    else if (strchr(recorded, '/') &&
             path_resolve(program, nullptr) != path_resolve(recorded, nullptr))
        complain_once("using %s, as %s is not on PATH; --cc names another", program, recorded);
    return program;
}

/* This machine's C library would give another target wrong types, so it gets its own or none. */
static void add_header_paths(struct toolchain *toolchain, const char *asked)
{
    GPtrArray *flags = toolchain->libclang.command;
    const char *triple = toolchain->libclang.traits.triple;
    if (triple_is_this_machine(triple))
        return;
    if (!flags_value(flags, "--sysroot") && !flags_value(flags, "-isysroot")) {
        flags_add_words(flags, "-nostdlibinc -ffreestanding");
        flags_add(flags, "-idirafter" CLANG_RESOURCE_DIR "/include");
        stand_ins_add_integers(flags, triple);
        const char *names[] = {asked ? asked : triple, triple_name(triple),
                               text_matches(triple, "i?86-*linux-gnu") ? "i686-linux-gnu" : triple};
        g_autofree char *tools = toolchain->compiler.command
                                     ? g_path_get_dirname(toolchain->compiler.command->pdata[0])
                                     : g_strdup("/usr/bin");
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            flags_add(flags, "-idirafter%s/../%s/include", tools, names[i]);
            flags_add(flags, "-idirafter/usr/lib/%s/include", names[i]);
        }
    }
    stand_ins_add_library(flags);
}

/* Where clang's defaults are not the platform's: enums on bare ARM. */
static void add_conventions(struct toolchain *toolchain)
{
    GPtrArray *flags = toolchain->libclang.command;
    const snug_target *usual = triple_built_in(toolchain->libclang.traits.triple);
    guint count = flags->len;
    if (usual && usual->short_enums && !flags_value(flags, "-fno-short-enums") &&
        !flags_value(flags, "-mabi=aapcs-linux"))
        flags_add(flags, "-fshort-enums");
    toolchain->adapts_types = flags->len > count;
}

static bool start_libclang(struct toolchain *toolchain, const struct request *request,
                           const char *triple, GString *errors)
{
    g_autoptr(GPtrArray) start = flags_new();
    g_autoptr(GPtrArray) optional = flags_copy(request->recorded_flags);
    g_autoptr(GPtrArray) required = flags_new();
    flags_add(start, "-resource-dir=" CLANG_RESOURCE_DIR);
    flags_add(start, "-Wcomment");
    if (triple)
        flags_add(start, "--target=%s", triple);
    /* The compiler's default standard may be older or newer than libclang's. */
    if (toolchain->compiler.command && toolchain->compiler.traits.standard)
        g_ptr_array_insert(optional, 0,
                           g_strdup_printf("-std=gnu%s%02u", toolchain->is_cxx ? "++" : "",
                                           toolchain->compiler.traits.standard));
    flags_append(toolchain->compiler.command ? optional : required, request->given_flags);
    flags_remove(optional, "-finput-charset=*|-*specs=*");
    flags_remove(required, "-finput-charset=*");
    if (!start_front_end(toolchain, true, nullptr, start, optional, required, errors))
        return false;
    add_header_paths(toolchain, triple);
    add_conventions(toolchain);
    return true;
}

static void explain_refusal(const struct request *request, const char *triple, const char *errors)
{
    g_autoptr(GPtrArray) bare = flags_new();
    g_autoptr(GString) ignored = g_string_new(nullptr);
    g_autofree char *flags = flags_join(request->given_flags);
    struct target_traits traits = {};
    flags_add(bare, "-xc");
    if (triple)
        flags_add(bare, "--target=%s", triple);
    if (target_traits_read(&traits, true, bare, nullptr, ignored))
        complain("the compiler cannot start with %s: %.*s", flags, (int)strcspn(errors, "\n"),
                 errors);
    else
        complain("unknown target '%s': no compiler for it is on PATH, and libclang lacks it; "
                 "'snug layout --help' lists the built-in ones",
                 triple);
}

/* False, after a message, if the compiler that was asked for cannot be had or stood in for. */
static bool choose_compiler(struct toolchain *toolchain, const char *named,
                            const struct request *request, const char *triple, GString *errors)
{
    if (named) {
        g_autofree char *program = g_find_program_in_path(named);
        if (program && start_compiler(toolchain, request, program, request->target, false, errors))
            return true;
        if (!errors->len)
            g_string_assign(errors,
                            program ? "it is not a GCC or clang" : "there is no such program");
        complain("--cc %s: %.*s", named, (int)strcspn(errors->str, "\n"), errors->str);
        return false;
    }
    const char *recorded = request->recorded_compiler;
    if (recorded && !triple && !compiler_is_gnu(recorded)) {
        complain("the build's compiler, %s, is unknown; name one with --cc or a target with "
                 "--target",
                 recorded);
        return false;
    }
    g_autofree char *program = recorded ? find_recorded(recorded) : nullptr;
    if (program && start_compiler(toolchain, request, program, request->target, false, errors))
        return true;
    /* libclang is the nearest thing to a clang that is missing. */
    g_autofree char *usual = recorded && strstr(recorded, "clang") ? nullptr : find_usual(triple);
    if (usual)
        start_compiler(toolchain, request, usual, triple, true, g_string_truncate(errors, 0));
    return true;
}

/* Gives the toolchain a name, unless it fails. */
static void toolchain_start(struct toolchain *toolchain, const struct options *options,
                            const struct request *request)
{
    g_autoptr(GString) errors = g_string_new(nullptr);
    g_autofree char *implied =
        request->recorded_compiler
            ? compiler_implied_triple(request->recorded_compiler, request->recorded_flags)
            : nullptr;
    const char *triple = request->target ? request->target : implied;
    if (!choose_compiler(toolchain, options->compiler, request, triple, errors))
        return;

    struct front_end *compiler = &toolchain->compiler;
    g_autoptr(GString) clang_errors = g_string_new(nullptr);
    if (compiler->command && !compiler->traits.is_readable) {
        g_clear_pointer(&compiler->command, g_ptr_array_unref);
        g_string_printf(errors, "snug cannot read what %s writes for this target",
                        compiler->traits.compiler);
    }
    /* musl-gcc reports the machine of the GCC that it wraps. */
    if (compiler->traits.triple && !(triple && text_matches(triple, "*-musl")))
        triple = compiler->traits.triple;
    if (!start_libclang(toolchain, request, triple, clang_errors) && !compiler->command) {
        explain_refusal(request, triple, errors->len ? errors->str : clang_errors->str);
        return;
    }
    if (!compiler->command && errors->len)
        complain_once("using libclang: %.*s", (int)strcspn(errors->str, "\n"), errors->str);

    toolchain->name = g_intern_string(
        triple_name(compiler->command ? triple : toolchain->libclang.traits.triple));
    const snug_target *built_in = snug_target_find(toolchain->name);
    toolchain->cache_line = built_in ? built_in->cache_line : USUAL_CACHE_LINE;
    const char *charset = flags_value(request->given_flags, "-finput-charset=");
    toolchain->charset =
        g_strdup(charset ? charset : flags_value(request->recorded_flags, "-finput-charset="));
}

const struct toolchain *toolchain_get(const struct options *options, const struct request *request)
{
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *recorded = flags_join(request->recorded_flags);
    g_autofree char *given = flags_join(request->given_flags);
    g_autofree char *key = g_strdup_printf(
        "%s\n%s\n%s\n%s", request->recorded_compiler ? request->recorded_compiler : "",
        request->target ? request->target : "", recorded, given);
    struct toolchain *toolchain = g_hash_table_lookup(known, key);
    if (!toolchain) {
        toolchain = g_new0(struct toolchain, 1);
        toolchain->is_cxx = request->is_cxx;
        g_hash_table_insert(known, g_steal_pointer(&key), toolchain);
        toolchain_start(toolchain, options, request);
    }
    return toolchain->name ? toolchain : nullptr;
}
