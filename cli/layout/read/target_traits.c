#include "read/target_traits.h"

#include "common/options.h"
#include "read/cursor.h"
#include "read/flags.h"
#include "read/unit.h"

static GString *traits_source(void)
{
    static const char *const expressions[TRAIT_COUNT] = {
        [TRAIT_MAX_ALIGN] = "__BIGGEST_ALIGNMENT__",
        [TRAIT_MAX_ATOMIC] = "ATOMIC(16) ATOMIC(8) ATOMIC(4) ATOMIC(2) 0",
        [TRAIT_UNNAMED_ALIGNS] = "_Alignof(struct snug_unnamed) > 1",
        [TRAIT_SEPARATE_UNITS] = "sizeof(struct snug_units) > 8",
    };
    static const char *const scalars[SNUG_SCALAR_KINDS] = {
        "char",     "char",  "short",  "int",         "long",  "long long",
        "__int128", "float", "double", "long double", "void *"};
    GString *source =
        g_string_new("#define BYTES(n) struct snug_bytes##n { char bytes[n]; };\n"
                     "#define ATOMIC(n) _Alignof(_Atomic(struct snug_bytes##n)) == n ? n :\n"
                     "BYTES(2) BYTES(4) BYTES(8) BYTES(16)\n"
                     "struct snug_unnamed { char c; int : 0; };\n"
                     "struct snug_units { char a : 1; long long b : 1; };\n"
                     "#ifndef __SIZEOF_INT128__\n#define __int128 char[0]\n#endif\n");
    for (int i = 0; i < TRAIT_COUNT; i++) {
        g_string_append_printf(source, "const long snug_probe_%d = ", i);
        if (expressions[i])
            g_string_append_printf(source, "%s;\n", expressions[i]);
        else
            g_string_append_printf(source, "%s(%s);\n", i < TRAIT_ALIGNS ? "sizeof" : "_Alignof",
                                   scalars[i % SNUG_SCALAR_KINDS]);
    }
    return source;
}

char *target_traits_read(GPtrArray *flags, GPtrArray *optional, uint64_t *values)
{
    g_autoptr(GString) source = traits_source();
    g_auto(Unit) unit = unit_parse(UNIT_STAND_IN_DIRECTORY "/probe", source, flags);
    if (!unit.tu)
        return NULL;
    for (char *flag; (flag = unit_unknown_flag(&unit, optional)); g_free(flag)) {
        /* GCC's own -f flags tune the optimiser, with one exception. */
        if (!g_str_has_prefix(flag, "-f") || g_str_equal(flag, "-fplan9-extensions"))
            complain("ignoring %s, which clang does not know", flag);
        flags_remove(optional, flag);
        flags_remove(flags, flag);
    }
    unit_read_constants(&unit, "snug_probe_", values, TRAIT_COUNT);
    CXTargetInfo info = clang_getTranslationUnitTargetInfo(unit.tu);
    char *triple = take_string(clang_TargetInfo_getTriple(info));
    clang_TargetInfo_dispose(info);
    return triple;
}
