#include "read/triples.h"

#include "common/text.h"
#include "read/flags.h"

#define HOST HOST_CPU "-" HOST_OS
#define X86_LINUX "x86_64-*linux|x86_64-*linux-gnu|i?86-*linux|i?86-*linux-gnu"

static const struct spelling {
    const char *name;
    const char *triples;
    const char *compilers; /* besides NAME-gcc */
} spellings[] = {
    {"x86_64-linux-gnu", "x86_64-*linux|x86_64-*linux-gnu", ""},
    {"i386-linux-gnu", "i?86-*linux|i?86-*linux-gnu", "i686-linux-gnu-gcc"},
    {"aarch64-linux-gnu", "aarch64-*linux|aarch64-*linux-gnu", ""},
    {"arm-none-eabi",
     "arm*-none-eabi*|thumb*-none-eabi*|arm*-none-unknown-eabi*|thumb*-none-unknown-eabi*", ""},
    {"arm64-apple-macos", "arm64-apple-macos*|aarch64-apple-macos*", ""},
    {"x86_64-pc-windows-msvc", "x86_64-*windows-msvc*", ""},
    {"i686-pc-windows-msvc", "i?86-*windows-msvc*", ""},
    {"riscv32", "riscv32|riscv32-*elf|riscv32-*unknown|riscv32-*none",
     "riscv32-unknown-elf-gcc,riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32"},
    {"wasm32", "wasm32|wasm32-*unknown|wasm32-*wasi*", ""},
    {"msp430", "msp430|msp430-*", "msp430-elf-gcc"},
    {"avr", "avr|avr-*", ""},
};

static const struct spelling *find_spelling(const char *triple)
{
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (text_matches(triple, spellings[i].triples))
            return &spellings[i];
    return NULL;
}

const snug_target *triple_built_in(const char *triple)
{
    return find_spelling(triple) ? snug_target_find(find_spelling(triple)->name) : NULL;
}

const char *triple_name(const char *triple)
{
    return find_spelling(triple) ? find_spelling(triple)->name : triple;
}

bool triple_is_this_machine(const char *triple)
{
    if (text_matches(HOST, X86_LINUX))
        return text_matches(triple, X86_LINUX);
    return text_matches(triple, HOST_CPU "-*" HOST_OS);
}

GPtrArray *triple_usual_compilers(const char *triple)
{
    GPtrArray *commands = flags_new();
    if (!triple) {
        flags_add_words(commands, "cc gcc clang");
        return commands;
    }
    /* A build can name the triple, so it must not bring a path or an argument with it. */
    if (!g_regex_match_simple("^\\w[\\w.-]*$", triple, G_REGEX_DOLLAR_ENDONLY, 0))
        return commands;
    flags_add(commands, "%s-gcc", triple);
    const struct spelling *spelling = find_spelling(triple);
    if (spelling) {
        flags_add(commands, "%s-gcc", spelling->name);
        g_auto(GStrv) others = g_strsplit(spelling->compilers, ",", -1);
        for (char **other = others; *other; other++)
            flags_add(commands, "%s", *other);
    }
    if (triple_is_this_machine(triple) && text_matches(triple, X86_LINUX))
        flags_add(commands, "gcc -m%d", text_matches(triple, "i?86-*") ? 32 : 64);
    else if (triple_is_this_machine(triple))
        flags_add(commands, "gcc");
    else if (text_matches(triple, HOST_CPU "-*linux-musl"))
        flags_add(commands, "musl-gcc");
    else if (text_matches(triple, "xtensa-*-elf"))
        flags_add(commands, "xtensa-lx106-elf-gcc");
    return commands;
}

const char *triple_fast_integers(const char *triple)
{
#define FAST(of8, of16, of32) "-DSNUG_FAST8=" #of8 " -DSNUG_FAST16=" #of16 " -DSNUG_FAST32=" #of32
    if (text_matches(triple, "*-musl*|*-msvc*|*-emscripten"))
        return FAST(char, int, int);
    if (text_matches(triple, "*-linux*"))
        return FAST(char, long, long);
    if (text_matches(triple, "msp430*"))
        return FAST(int, int, long);
    if (text_matches(triple, "*-eabi*|*-elf|riscv*|*bsd*"))
        return FAST(int, int, int);
    return NULL;
}

/* The part of a GCC's or clang's name before "gcc" and the like; NULL for any other name. */
static char *prefix_of(const char *program)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "^(?:.*[/\\\\])?(?:([^/\\\\]+)-)?(gcc|g\\+\\+|cc|c\\+\\+|clang|clang\\+\\+)"
        "(?:-[0-9.]+|-posix|-win32)*(?:\\.exe)?$",
        program, 0, 0);
    return parts[0] && parts[1] ? g_strdup(parts[1]) : NULL;
}

bool compiler_is_gnu(const char *program)
{
    g_autofree char *prefix = prefix_of(program);
    return prefix != NULL;
}

bool compiler_is_microsoft(const char *program)
{
    return g_regex_match_simple("(^|[/\\\\])(clang-)?cl(-[0-9]+)?(\\.exe)?$", program,
                                G_REGEX_CASELESS, 0);
}

char *compiler_implied_triple(const char *program, const GPtrArray *flags)
{
    if (compiler_is_microsoft(program))
        return g_strdup(text_matches(program, "*[/\\\\]x86[/\\\\]cl*") || flags_value(flags, "-m32")
                            ? "i686-pc-windows-msvc"
                            : "x86_64-pc-windows-msvc");
    if (text_matches(program, "emcc|em++|*/emcc|*/em++"))
        return g_strdup("wasm32-unknown-emscripten");
    g_autofree char *prefix = prefix_of(program);
    if (!prefix || !*prefix)
        return NULL;
    if (g_str_equal(prefix, "musl"))
        return g_strdup(HOST_CPU "-linux-musl");
    /* One RISC-V compiler serves both widths. */
    const char *architecture = flags_value(flags, "-march=rv");
    if (text_matches(prefix, "riscv*-elf|riscv*-embed") && architecture)
        return g_strdup_printf("riscv%.2s-unknown-elf", architecture);
    return g_steal_pointer(&prefix);
}
