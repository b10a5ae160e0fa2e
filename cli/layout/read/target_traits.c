#include "read/target_traits.h"

#include "common/text.h"
#include "read/compiler.h"
#include "read/cursor.h"
#include "read/flags.h"
#include "read/unit.h"
#include <stdio.h>
#include <string.h>

enum { FIRST_GCC_WITH_DWARF_5 = 7 };

/* Indices into the values, which start with the size of each scalar. */
enum {
    ALIGNS = SNUG_SCALAR_KINDS,
    MAX_ALIGN = 2 * SNUG_SCALAR_KINDS,
    MAX_ATOMIC,
    UNNAMED_ALIGNS,
    SEPARATE_UNITS,
    IGNORES_TYPE,
    HAS_LIBRARY,
    IS_CLANG,
    MAJOR,
    MINOR,
    PATCH,
    STANDARD,
    TRAIT_COUNT
};

/* Valid in every version of C and C++. */
static const char declarations[] =
    "#define SCALAR(n, T) __extension__ struct snug_##n { char c; T m; };\n"
    "SCALAR(0, char) SCALAR(1, char) SCALAR(2, short) SCALAR(3, int) SCALAR(4, long)\n"
    "SCALAR(5, long long) SCALAR(7, float) SCALAR(8, double) SCALAR(9, long double)\n"
    "SCALAR(10, void *)\n"
    "#ifdef __SIZEOF_INT128__\nSCALAR(6, __int128)\n"
    "#else\nstruct snug_6 { char c, m[0]; };\n#endif\n"
    "struct snug_unnamed { char c; int : 0; };\n"
    "struct snug_units { char a : 1; long long b : 1; };\n"
    "struct snug_straddle { short a : 9, b : 9, c : 6; };\n"
    "#ifdef __clang__\n"
    "#define BYTES(n) struct snug_bytes##n { char bytes[n]; };\n"
    "BYTES(2) BYTES(4) BYTES(8) BYTES(16)\n"
    "#define ATOMIC(n) __alignof__(_Atomic(struct snug_bytes##n)) == n ? n :\n"
    "#define EITHER(clang, gcc) clang\n"
    "#else\n#define EITHER(clang, gcc) gcc\n#endif\n"
    "#ifdef __cplusplus\n#define STANDARD __cplusplus\n"
    "#elif defined __STDC_VERSION__\n#define STANDARD __STDC_VERSION__\n"
    "#else\n#define STANDARD 0\n#endif\n"
    "#define HAS_LIBRARY 1\n"
    "#ifdef __has_include\n#if !__has_include(<stdlib.h>)\n"
    "#undef HAS_LIBRARY\n#define HAS_LIBRARY 0\n#endif\n#endif\n";

static GPtrArray *list_expressions(void)
{
    static const char *const others[TRAIT_COUNT] = {
        [MAX_ALIGN] = "__BIGGEST_ALIGNMENT__",
        [MAX_ATOMIC] = "EITHER(ATOMIC(16) ATOMIC(8) ATOMIC(4) ATOMIC(2) 0, 16)",
        [UNNAMED_ALIGNS] = "__alignof__(struct snug_unnamed) > 1",
        [SEPARATE_UNITS] = "sizeof(struct snug_units) > 8",
        [IGNORES_TYPE] = "EITHER(0, sizeof(struct snug_straddle) == 3)",
        [HAS_LIBRARY] = "HAS_LIBRARY",
        [IS_CLANG] = "EITHER(1, 0)",
        [MAJOR] = "EITHER(__clang_major__, __GNUC__)",
        [MINOR] = "EITHER(__clang_minor__, __GNUC_MINOR__)",
        [PATCH] = "EITHER(__clang_patchlevel__, __GNUC_PATCHLEVEL__)",
        [STANDARD] = "STANDARD < 201100 ? 0 : STANDARD / 100 % 100",
    };
    GPtrArray *expressions = flags_new();
    for (int i = 0; i < TRAIT_COUNT; i++)
        if (others[i])
            flags_add(expressions, "%s", others[i]);
        else if (i < ALIGNS)
            flags_add(expressions, "sizeof(((struct snug_%d *)0)->m)", i);
        else
            flags_add(expressions, "__builtin_offsetof(struct snug_%d, m)", i - ALIGNS);
    return expressions;
}

static void interpret(struct target_traits *traits, const uint8_t *values, const GPtrArray *flags)
{
    bool is_microsoft = text_matches(traits->triple, "*-windows-msvc*");
    const char *pack = flags_value(flags, "-fpack-struct=");
    traits->is_clang = values[IS_CLANG];
    snprintf(traits->compiler, sizeof traits->compiler, "%s %d.%d.%d",
             traits->is_clang ? "clang" : "gcc", values[MAJOR], values[MINOR], values[PATCH]);
    /* The reader knows only the Itanium ABI's classes. */
    traits->is_readable &= !is_microsoft;
    traits->has_dwarf_5 = traits->is_clang || values[MAJOR] >= FIRST_GCC_WITH_DWARF_5;
    traits->standard = values[STANDARD];
    traits->has_library = values[HAS_LIBRARY];
    traits->foreign_bit_fields = values[SEPARATE_UNITS] && !is_microsoft;
    traits->rules = (snug_target){
        .rules = traits->is_clang ? SNUG_RULES_CLANG : SNUG_RULES_GCC,
        .max_align = values[MAX_ALIGN],
        .max_atomic = values[MAX_ATOMIC],
        .pack = pack ? (uint32_t)g_ascii_strtoull(pack, nullptr, 10) : 0,
        .bit_fields_ignore_type = values[IGNORES_TYPE],
        .unnamed_bit_fields_align = values[UNNAMED_ALIGNS],
    };
    if (is_microsoft)
        traits->rules.rules = SNUG_RULES_CLANG_MICROSOFT;
    for (size_t kind = 0; kind < SNUG_SCALAR_KINDS; kind++)
        traits->rules.scalars[kind] = (snug_scalar){values[kind], values[ALIGNS + kind]};
}

/* GCC names the machine that it was configured for, whatever -m32 or -march choose. */
static char *narrowed(const char *triple, const uint8_t *values)
{
    static const char x86_64[] = "x86_64";
    static const char riscv64[] = "riscv64";
    bool is_narrow = values[SNUG_TYPE_POINTER] == 4;
    if (is_narrow && g_str_has_prefix(triple, riscv64))
        return g_strconcat("riscv32", triple + strlen(riscv64), nullptr);
    if (!is_narrow || !g_str_has_prefix(triple, x86_64) || g_str_has_suffix(triple, "x32"))
        return g_strdup(triple);
    return values[SNUG_TYPE_INT128] ? g_strconcat(triple, "x32", nullptr)
                                    : g_strconcat("i386", triple + strlen(x86_64), nullptr);
}

/* Each of the next two fills `values` and returns the triple, or NULL. */
static char *ask_compiler(const GPtrArray *command, const char *directory,
                          const GPtrArray *expressions, uint8_t *values, bool *is_readable,
                          GString *errors)
{
    if (!compiler_evaluate(command, directory, declarations, expressions, values, is_readable,
                           errors))
        return nullptr;
    g_autofree char *machine = compiler_ask(command, "-dumpmachine");
    return machine ? narrowed(machine, values) : nullptr;
}

static char *ask_libclang(const GPtrArray *flags, const GPtrArray *expressions, uint8_t *values,
                          GString *errors)
{
    g_autoptr(GString) source = g_string_new(declarations);
    for (guint i = 0; i < TRAIT_COUNT; i++)
        g_string_append_printf(source, "const long snug_trait_%u = %s;\n", i,
                               (const char *)expressions->pdata[i]);
    g_auto(Unit) unit = unit_parse("/snug-traits", source, flags, nullptr);
    if (!unit_diagnose(&unit, errors))
        return nullptr;
    uint64_t read[TRAIT_COUNT] = {};
    unit_read_constants(&unit, "snug_trait_", read, TRAIT_COUNT);
    for (size_t i = 0; i < TRAIT_COUNT; i++)
        values[i] = (uint8_t)read[i];
    CXTargetInfo info = clang_getTranslationUnitTargetInfo(unit.tu);
    char *triple = take_string(clang_TargetInfo_getTriple(info));
    clang_TargetInfo_dispose(info);
    return triple;
}

bool target_traits_read(struct target_traits *traits, bool by_libclang, const GPtrArray *command,
                        const char *directory, GString *errors)
{
    g_autoptr(GPtrArray) expressions = list_expressions();
    g_autoptr(GPtrArray) unpacked = flags_copy(command);
    /* Packing would hide the scalars' own alignments. */
    flags_remove(unpacked, "-fpack-struct*");
    uint8_t values[TRAIT_COUNT];
    g_autofree char *triple = by_libclang ? ask_libclang(unpacked, expressions, values, errors)
                                          : ask_compiler(unpacked, directory, expressions, values,
                                                         &traits->is_readable, errors);
    traits->triple = g_intern_string(triple);
    if (triple)
        interpret(traits, values, command);
    return triple != nullptr;
}
