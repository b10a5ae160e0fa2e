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
     "riscv32-unknown-elf-gcc riscv64-unknown-elf-gcc"},
    {"wasm32", "wasm32|wasm32-*unknown|wasm32-*wasi*", ""},
    {"msp430", "msp430|msp430-*", "msp430-elf-gcc"},
    {"avr", "avr|avr-*", ""},
};

static const struct spelling *find_spelling(const char *triple)
{
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (text_matches(triple, spellings[i].triples))
            return &spellings[i];
    return nullptr;
}

const snug_target *triple_built_in(const char *triple)
{
    return find_spelling(triple) ? snug_target_find(find_spelling(triple)->name) : nullptr;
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

char *triple_usual_compilers(const char *triple)
{
    if (!triple)
        return g_strdup("cc gcc clang");
    /* A build can name the triple, so it must not bring a path with it. */
    if (!g_regex_match_simple("^\\w[\\w.-]*$", triple, G_REGEX_DOLLAR_ENDONLY, 0))
        return g_strdup("");
    const char *last = triple_is_this_machine(triple)                  ? "gcc"
                       : text_matches(triple, HOST_CPU "-*linux-musl") ? "musl-gcc"
                       : text_matches(triple, "xtensa-*-elf")          ? "xtensa-lx106-elf-gcc"
                                                                       : "";
    return g_strdup_printf("%s-gcc %s-gcc %s %s", triple, triple_name(triple),
                           find_spelling(triple) ? find_spelling(triple)->compilers : "", last);
}

const char *triple_gcc_flags(const char *triple, const char *machine)
{
    if (text_matches(triple, X86_LINUX) && text_matches(machine, X86_LINUX))
        return text_matches(triple, "i?86-*") ? "-m32" : "-m64";
    if (g_str_equal(triple_name(triple), "riscv32") && text_matches(machine, "riscv64-*elf"))
        return "-march=rv32imac -mabi=ilp32";
    return g_str_equal(triple_name(triple), triple_name(machine)) ? "" : nullptr;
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
    return nullptr;
}

/* The part of a GCC's or clang's name before "gcc" and the like; NULL for any other name. */
static char *prefix_of(const char *program)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "^(?:.*[/\\\\])?(?:([^/\\\\]+)-)?(gcc|g\\+\\+|cc|c\\+\\+|clang|clang\\+\\+)"
        "(?:-[0-9.]+|-posix|-win32)*(?:\\.exe)?$",
        program, 0, 0);
    return parts[0] && parts[1] ? g_strdup(parts[1]) : nullptr;
}

bool compiler_is_gnu(const char *program)
{
    g_autofree char *prefix = prefix_of(program);
    return prefix != nullptr;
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
        return nullptr;
    if (g_str_equal(prefix, "musl"))
        return g_strdup(HOST_CPU "-linux-musl");
    /* One RISC-V compiler serves both widths. */
    const char *architecture = flags_value(flags, "-march=rv");
    if (text_matches(prefix, "riscv*-elf|riscv*-embed") && architecture)
        return g_strdup_printf("riscv%.2s-unknown-elf", architecture);
    return g_steal_pointer(&prefix);
}
