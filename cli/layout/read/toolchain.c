#include "read/toolchain.h"

#include "common/text.h"
#include "read/flags.h"
#include "read/target_traits.h"
#include "read/unit.h"
#include <string.h>

/* The triples, as clang normalises them, that mean each built-in target. */
static const struct {
    const char *name;
    const char *triples;
} aliases[] = {
    {"x86_64-linux-gnu", "x86_64-*-linux|x86_64-*-linux-gnu|x86_64-*-linux-musl"},
    {"i386-linux-gnu", "i?86-*-linux|i?86-*-linux-gnu|i?86-*-linux-musl"},
    {"aarch64-linux-gnu", "aarch64-*-linux|aarch64-*-linux-gnu|aarch64-*-linux-musl"},
    {"arm-none-eabi", "arm*-none-*eabi*|thumb*-none-*eabi*"},
    {"arm64-apple-macos", "arm64-apple-macos*|aarch64-apple-macos*"},
    {"x86_64-pc-windows-msvc", "x86_64-*-windows-msvc*"},
    {"i686-pc-windows-msvc", "i?86-*-windows-msvc*"},
    {"riscv32", "riscv32|riscv32-*"},
    {"wasm32", "wasm32|wasm32-*-unknown*|wasm32-*-wasi*"},
    {"msp430", "msp430|msp430-*"},
    {"avr", "avr|avr-*"},
};

static const snug_target *built_in_target(const char *triple)
{
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (text_matches(triple, aliases[i].triples))
            return snug_target_find(aliases[i].name);
    return NULL;
}

static void describe_targets(struct toolchain *toolchain, const snug_target *built_in,
                             const char *triple, const uint64_t *values)
{
    snug_target *as_clang = &toolchain->as_clang;
    *as_clang = (snug_target){
        .name = toolchain->name,
        .rules = strstr(triple, "-windows-msvc") ? SNUG_RULES_MICROSOFT : SNUG_RULES_CLANG,
        .max_align = (uint32_t)values[TRAIT_MAX_ALIGN],
        .max_atomic = (uint32_t)values[TRAIT_MAX_ATOMIC],
        .cache_line = 64,
        .unnamed_bit_fields_align = values[TRAIT_UNNAMED_ALIGNS],
    };
    for (size_t kind = 0; kind < SNUG_SCALAR_KINDS; kind++)
        as_clang->scalars[kind] =
            (snug_scalar){(uint8_t)values[kind], (uint8_t)values[TRAIT_ALIGNS + kind]};
    toolchain->foreign_bit_fields =
        values[TRAIT_SEPARATE_UNITS] && as_clang->rules != SNUG_RULES_MICROSOFT;

    /* Flags such as -malign-double change the scalars. The limit corrects clang's short on AVR. */
    snug_target *usual = &toolchain->usual;
    *usual = built_in ? *built_in : *as_clang;
    for (size_t kind = 0; built_in && kind < SNUG_SCALAR_KINDS; kind++) {
        usual->scalars[kind] = as_clang->scalars[kind];
        usual->scalars[kind].align = (uint8_t)MIN(usual->scalars[kind].align, usual->max_align);
    }
}

static void apply_packing(struct toolchain *toolchain, uint32_t default_pack)
{
    const char *flag = flags_value(toolchain->flags, "-fpack-struct");
    if (flag && *flag == '=')
        toolchain->usual.pack = (uint32_t)g_ascii_strtoull(flag + 1, NULL, 10);
    toolchain->packs_everything = flag && !*flag;

    uint32_t pack = default_pack ? default_pack : toolchain->usual.pack;
    /* With AVR's structs packed, clang's sizeof agrees with avr-gcc's in array sizes and
     * assertions. */
    if (!pack && (toolchain->packs_everything || toolchain->usual.bit_fields_ignore_type))
        pack = 1;
    if (pack)
        flags_add(toolchain->flags, "-fpack-struct=%u", pack);
    toolchain->as_clang.pack = pack;
    if (toolchain->usual.rules != SNUG_RULES_GCC)
        toolchain->usual.pack = pack;
}

static bool is_this_machine(const char *triple)
{
    static const char x86[] = "x86_64-*linux*|i?86-*linux*";
    if (text_matches(HOST_CPU "-" HOST_OS, x86))
        return text_matches(triple, x86);
    return text_matches(triple, HOST_CPU "-*" HOST_OS "*");
}

/* This machine's C library would give another target wrong types, so it gets its own or none. */
static void add_header_paths(struct toolchain *toolchain, const char *triple, const char *asked)
{
    GPtrArray *flags = toolchain->flags;
    if (!is_this_machine(triple) && !flags_value(flags, "--sysroot") &&
        !flags_value(flags, "-isysroot")) {
        flags_add(flags, "-nostdlibinc");
        flags_add(flags, "-ffreestanding");
        flags_add(flags, "-idirafter" CLANG_RESOURCE_DIR "/include");
        const char *names[] = {asked ? asked : triple, toolchain->name,
                               text_matches(triple, "i?86-*linux*") ? "i686-linux-gnu" : triple};
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            flags_add(flags, "-idirafter/usr/%s/include", names[i]);
            flags_add(flags, "-idirafter/usr/lib/%s/include", names[i]);
        }
    }
    flags_add(flags, "-idirafter" UNIT_STAND_IN_DIRECTORY);
}

static struct toolchain *toolchain_new(const struct options *options, GPtrArray *flags,
                                       GPtrArray *recorded, const char *target)
{
    g_autofree char *charset = g_strdup(flags_value(flags, "-finput-charset="));
    if (charset)
        flags_add(flags, "-finput-charset=UTF-8");
    uint64_t values[TRAIT_COUNT] = {0};
    g_autofree char *triple = target_traits_read(flags, recorded, values);
    if (!triple)
        return NULL;
    const snug_target *built_in = built_in_target(triple);
    struct toolchain *toolchain = g_new0(struct toolchain, 1);
    toolchain->name = g_strdup(built_in ? built_in->name : triple);
    toolchain->charset = g_steal_pointer(&charset);
    toolchain->flags = g_ptr_array_ref(flags);
    describe_targets(toolchain, built_in, triple, values);
    apply_packing(toolchain, options->pack);
    add_header_paths(toolchain, triple, target);
    flags_add(flags, "-Wcomment");
    /* GCC's max_align_t has a third member there; this adds it after the last one in clang's. */
    if (built_in == snug_target_find("i386-linux-gnu"))
        flags_add(flags, "-D__clang_max_align_nonce2=long_double; __float128 quadruple");
    if (toolchain->usual.short_enums && !flags_value(flags, "-fno-short-enums"))
        flags_add(flags, "-fshort-enums");
    return toolchain;
}

static struct toolchain *look_up(struct toolchains *toolchains, GPtrArray *recorded,
                                 const char *path, const char *target)
{
    g_autoptr(GPtrArray) flags = flags_new();
    flags_append(flags, recorded);
    flags_append(flags, toolchains->options->flags);
    if (target)
        flags_add(flags, "--target=%s", target);
    bool is_cxx = flags_set_language(flags, path);

    g_autofree char *key = flags_join(flags);
    struct toolchain *toolchain = g_hash_table_lookup(toolchains->by_flags, key);
    if (!toolchain && (toolchain = toolchain_new(toolchains->options, flags, recorded, target))) {
        toolchain->is_cxx = is_cxx;
        g_hash_table_insert(toolchains->by_flags, g_steal_pointer(&key), toolchain);
    }
    return toolchain;
}

static void explain_failure(const char *target, GPtrArray *recorded, const GPtrArray *given)
{
    uint64_t values[TRAIT_COUNT] = {0};
    g_autoptr(GPtrArray) flags = flags_new();
    g_autoptr(GPtrArray) none = flags_new();
    flags_add(flags, "-xc");
    if (target)
        flags_add(flags, "--target=%s", target);
    g_autofree char *triple = target_traits_read(flags, none, values);
    flags_append(recorded, given);
    g_autofree char *all = flags_join(recorded);
    if (triple || !target)
        complain("the compiler cannot start%s%s with these flags: %s", target ? " for " : "",
                 target ? target : "", all);
    else
        complain("unknown target '%s'; 'snug layout --help' lists the built-in ones", target);
}

const struct toolchain *toolchains_get(struct toolchains *toolchains, const char *path,
                                       const char *target)
{
    g_autoptr(GPtrArray) recorded = flags_new();
    if (toolchains->database)
        flags_append_recorded(recorded, toolchains->database, path);
    if (toolchains->database && target) {
        const struct toolchain *built_for = look_up(toolchains, recorded, path, NULL);
        if (!built_for || !g_str_equal(built_for->name, target))
            flags_drop_machine(recorded);
    }
    const struct toolchain *toolchain = look_up(toolchains, recorded, path, target);
    if (!toolchain)
        explain_failure(target, recorded, toolchains->options->flags);
    return toolchain;
}

bool toolchains_open(struct toolchains *toolchains, const struct options *options)
{
    *toolchains = (struct toolchains){
        .options = options,
        .database = options->build_dir ? flags_open_database(options->build_dir) : NULL,
        .by_flags = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return toolchains->database || !options->build_dir;
}
