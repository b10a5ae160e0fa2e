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
    return NULL;
}

/* Runs `start`, the `optional` flags that it takes, and then `required`. The flags that it refuses
 * are added to `dropped`. */
static bool start_front_end(struct front_end *front_end, traits_reader *read, const char *directory,
                            const GPtrArray *start, const GPtrArray *optional,
                            const GPtrArray *required, GPtrArray *dropped, GString *errors)
{
    g_autoptr(GPtrArray) kept = flags_new();
    flags_append(kept, optional);
    for (;;) {
        g_autoptr(GPtrArray) command = flags_new();
        flags_append(command, start);
        flags_append(command, kept);
        flags_append(command, required);
        if (read(command, directory, &front_end->traits, g_string_truncate(errors, 0))) {
            front_end->command = g_steal_pointer(&command);
            return true;
        }
        int refused = find_refused(kept, errors->str);
        if (refused < 0)
            return false;
        char *flag = g_ptr_array_steal_index(kept, (guint)refused);
        char *draft = draft_of(flag);
        if (draft) {
            g_ptr_array_insert(kept, refused, draft);
            g_free(flag);
        } else {
            g_ptr_array_add(dropped, flag);
        }
    }
}

static void report_dropped(const GPtrArray *dropped, const struct front_end *front_end)
{
    for (guint i = 0; i < dropped->len; i++)
        complain_once("leaving out %s, which %s does not take", (const char *)dropped->pdata[i],
                      front_end->traits.compiler);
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
        g_autofree char *question = g_strconcat("-print-file-name", strchr(flag, '='), NULL);
        g_autofree char *path = compiler_ask(start, question);
        if (path && g_path_is_absolute(path))
            flags_add(flags, "-specs=%s", path);
        else
            complain_once("leaving out %s, which does not come with the compiler", flag);
    }
    return flags;
}

/* `start` is the program's path and any flags that choose its target. */
static bool start_compiler(struct toolchain *toolchain, const struct request *request,
                           const GPtrArray *start, GString *errors)
{
    struct front_end *compiler = &toolchain->compiler;
    g_autoptr(GPtrArray) recorded = with_own_specs(start, request->recorded_flags);
    g_autoptr(GPtrArray) dropped = flags_new();
    if (!start_front_end(compiler, target_traits_from_compiler, request->directory, start, recorded,
                         request->given_flags, dropped, errors))
        return false;
    report_dropped(dropped, compiler);
    /* GCC 5 is still Debian's for AVR. Its default is C++98, in which few of today's headers
     * compile. */
    if (request->is_cxx && !request->directory && !compiler->traits.is_clang &&
        compiler->traits.major_version == 5 && !flags_value(compiler->command, "-std="))
        flags_add(compiler->command, "-std=gnu++14");
    if (!compiler->traits.has_library)
        flags_add(compiler->command, "-ffreestanding");
    if (!triple_is_this_machine(compiler->traits.triple))
        stand_ins_add_library(compiler->command);
    return true;
}

/* One that the user or the build names is used only if it compiles for the target. */
static bool start_named(struct toolchain *toolchain, const struct request *request,
                        const char *program, GString *errors)
{
    g_autoptr(GPtrArray) start = flags_new();
    flags_add(start, "%s", program);
    if (!request->target)
        return start_compiler(toolchain, request, start, errors);

    g_autofree char *version = compiler_ask(start, "--version");
    if (version && strstr(version, "clang")) {
        flags_add(start, "--target=%s", request->target);
        return start_compiler(toolchain, request, start, errors);
    }
    const char *wanted = triple_name(request->target);
    g_autofree char *machine = compiler_ask(start, "-dumpmachine");
    if (machine && text_matches(machine, "x86_64-*") && g_str_equal(wanted, "i386-linux-gnu"))
        flags_add(start, "-m32");
    else if (machine && text_matches(machine, "riscv64-*elf") && g_str_equal(wanted, "riscv32"))
        flags_add_words(start, "-march=rv32imac -mabi=ilp32");
    else if (!machine || !g_str_equal(triple_name(machine), wanted))
        g_string_printf(errors, "it compiles for %s, not %s", machine ? machine : "?", wanted);
    return errors->len == 0 && start_compiler(toolchain, request, start, errors);
}

static void start_usual(struct toolchain *toolchain, const struct request *request,
                        const char *triple, GString *errors)
{
    g_autoptr(GPtrArray) usual = triple_usual_compilers(triple);
    for (guint i = 0; i < usual->len; i++) {
        g_autoptr(GPtrArray) start = flags_new();
        flags_add_words(start, usual->pdata[i]);
        char *program = g_find_program_in_path(start->pdata[0]);
        if (!program)
            continue;
        g_free(start->pdata[0]);
        start->pdata[0] = program;
        start_compiler(toolchain, request, start, g_string_truncate(errors, 0));
        return;
    }
}

/* The program on PATH that has the recorded compiler's name. Its own path is never run. */
static char *find_recorded(const char *recorded)
{
    g_autofree char *name = g_path_get_basename(recorded);
    char *program = compiler_is_gnu(name) ? g_find_program_in_path(name) : NULL;
    if (!program)
        complain_once("%s is not a GCC or clang on PATH; --cc names one", recorded);
    else if (strchr(recorded, '/') && path_resolve(program, NULL) != path_resolve(recorded, NULL))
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

/* Where clang's defaults are not the platform's: enums on bare ARM, and alignments on AVR. */
static void add_conventions(struct toolchain *toolchain)
{
    struct target_traits *traits = &toolchain->libclang.traits;
    GPtrArray *flags = toolchain->libclang.command;
    const snug_target *usual = triple_built_in(traits->triple);
    guint count = flags->len;
    if (usual && usual->short_enums && !flags_value(flags, "-fno-short-enums") &&
        !flags_value(flags, "-mabi=aapcs-linux"))
        flags_add(flags, "-fshort-enums");
    if (usual && traits->rules.scalars[SNUG_TYPE_SHORT].align > usual->max_align)
        flags_add(flags, "-fpack-struct=%u", traits->rules.pack = 1);
    toolchain->adapts_types = flags->len > count;
}

static bool start_libclang(struct toolchain *toolchain, const struct request *request,
                           const char *triple, GString *errors)
{
    bool is_helper = toolchain->compiler.command != NULL;
    g_autoptr(GPtrArray) start = flags_new();
    g_autoptr(GPtrArray) optional = flags_new();
    g_autoptr(GPtrArray) required = flags_new();
    g_autoptr(GPtrArray) dropped = flags_new();
    flags_add(start, "-resource-dir=" CLANG_RESOURCE_DIR);
    flags_add(start, "-Wcomment");
    if (triple)
        flags_add(start, "--target=%s", triple);
    /* GCC's default, which is later than clang 14's. */
    if (toolchain->is_cxx)
        flags_add(start, "-std=gnu++17");
    flags_append(optional, request->recorded_flags);
    flags_append(is_helper ? optional : required, request->given_flags);
    flags_remove(optional, "-finput-charset=*|-*specs=*");
    flags_remove(required, "-finput-charset=*");
    if (!start_front_end(&toolchain->libclang, target_traits_from_libclang, NULL, start, optional,
                         required, dropped, errors))
        return false;
    if (!is_helper)
        report_dropped(dropped, &toolchain->libclang);
    add_header_paths(toolchain, triple);
    add_conventions(toolchain);
    return true;
}

static void explain_refusal(const struct request *request, const char *triple, const char *errors)
{
    g_autoptr(GPtrArray) bare = flags_new();
    g_autoptr(GString) ignored = g_string_new(NULL);
    g_autofree char *flags = flags_join(request->given_flags);
    struct target_traits traits = {0};
    flags_add(bare, "-xc");
    if (triple)
        flags_add(bare, "--target=%s", triple);
    if (target_traits_from_libclang(bare, NULL, &traits, ignored))
        complain("the compiler cannot start with %s: %.*s", flags, (int)strcspn(errors, "\n"),
                 errors);
    else
        complain("unknown target '%s': no compiler for it is on PATH, and libclang lacks it; "
                 "'snug layout --help' lists the built-in ones",
                 triple);
    g_free(traits.triple);
    g_free(traits.compiler);
}

/* False, after a message, if the compiler that was asked for cannot be had or stood in for. */
static bool choose_compiler(struct toolchain *toolchain, const char *named,
                            const struct request *request, const char *triple, GString *errors)
{
    if (named) {
        g_autofree char *program = g_find_program_in_path(named);
        if (program && start_named(toolchain, request, program, errors))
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
    g_autofree char *program = recorded ? find_recorded(recorded) : NULL;
    if (program && start_named(toolchain, request, program, errors))
        return true;
    /* libclang is the nearest thing to a clang that is missing. */
    if (!recorded || !strstr(recorded, "clang"))
        start_usual(toolchain, request, triple, errors);
    return true;
}

static bool toolchain_start(struct toolchain *toolchain, const struct options *options,
                            const struct request *request);

/* libclang lacks Xtensa, so a build for it gets the RISC-V ESP32s' figures, under that name. */
static bool start_in_place_of_xtensa(struct toolchain *toolchain, const struct options *options,
                                     struct request request)
{
    complain_once("nothing here compiles for Xtensa, so the figures are for riscv32, where long "
                  "double and wchar_t are wider");
    flags_remove(request.recorded_flags, FLAGS_FOR_ONE_TARGET);
    request.recorded_compiler = NULL;
    request.target = "riscv32";
    return toolchain_start(toolchain, options, &request);
}

static bool toolchain_start(struct toolchain *toolchain, const struct options *options,
                            const struct request *request)
{
    g_autoptr(GString) errors = g_string_new(NULL);
    g_autofree char *triple = g_strdup(request->target);
    if (!triple && request->recorded_compiler)
        triple = compiler_implied_triple(request->recorded_compiler, request->recorded_flags);
    if (!choose_compiler(toolchain, options->compiler, request, triple, errors))
        return false;

    struct front_end *compiler = &toolchain->compiler;
    g_autoptr(GString) clang_errors = g_string_new(NULL);
    if (compiler->command && !compiler->traits.is_readable) {
        g_clear_pointer(&compiler->command, g_ptr_array_unref);
        g_string_printf(errors, "snug cannot read what %s writes for this target",
                        compiler->traits.compiler);
    }
    /* musl-gcc reports the machine of the GCC that it wraps. */
    if (compiler->traits.triple && !(triple && text_matches(triple, "*-musl"))) {
        g_free(triple);
        triple = g_strdup(compiler->traits.triple);
    }
    if (!start_libclang(toolchain, request, triple, clang_errors) && !compiler->command) {
        if (!request->target && triple && text_matches(triple, "xtensa*"))
            return start_in_place_of_xtensa(toolchain, options, *request);
        explain_refusal(request, triple, errors->len ? errors->str : clang_errors->str);
        return false;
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
    return true;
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
    return toolchain->name ? toolchain : NULL;
}
