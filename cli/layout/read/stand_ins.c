#include "read/stand_ins.h"

#include "common/workspace.h"
#include "read/flags.h"
#include "read/triples.h"
#include <string.h>

static const struct {
    const char *names;
    const char *text;
} library[] = {
    {"ctype.h errno.h math.h stdlib.h string.h time.h", "#include <stddef.h>\n"},
    {"cctype cerrno cmath cstdlib cstring ctime", "#include <cstddef>\n"},
    {"inttypes.h", "#include <stdint.h>\n"},
    {"stdio.h cstdio", "#include <stddef.h>\ntypedef struct snug_stream FILE;\n"},
    {"assert.h cassert", "#define assert(condition) ((void)0)\n"
                         "#ifndef __cplusplus\n#define static_assert _Static_assert\n#endif\n"},
    {"cstdint", "#include <stdint.h>\nnamespace std {\n"
                "#define USE(n) using ::int##n##_t; using ::uint##n##_t;\n"
                "#define USE_ALL(n) USE(n) USE(_least##n) USE(_fast##n)\n"
                "USE_ALL(8) USE_ALL(16) USE_ALL(32) USE_ALL(64) USE(ptr) USE(max)\n"
                "#undef USE\n#undef USE_ALL\n}\n"},
    {"cstddef", "#include <stddef.h>\nnamespace std {\nusing ::size_t; using ::ptrdiff_t;\n"
                "#if __cplusplus >= 201103\n"
                "using ::max_align_t; using nullptr_t = decltype(nullptr);\n"
                "enum class byte : unsigned char {};\n#endif\n}\n"},
};

#define HIDE(name) "#define " name " snug_" name "\n"
#define HIDE_BOTH(bits) HIDE("int_fast" #bits "_t") HIDE("uint_fast" #bits "_t")
#define REPLACE(sign, name, bits) "#undef " name "\ntypedef " sign " SNUG_FAST" #bits " " name ";\n"
#define REPLACE_BOTH(bits)                                                                         \
    REPLACE("signed", "int_fast" #bits "_t", bits) REPLACE("unsigned", "uint_fast" #bits "_t", bits)

static const char integers[] = "#pragma once\n" HIDE_BOTH(8) HIDE_BOTH(16)
    HIDE_BOTH(32) "#include_next <stdint.h>\n" REPLACE_BOTH(8) REPLACE_BOTH(16) REPLACE_BOTH(32);

void stand_ins_add_library(GPtrArray *flags)
{
    g_autofree char *directory = workspace_path("library");
    flags_add(flags, "-idirafter%s", directory);
    if (g_file_test(directory, G_FILE_TEST_EXISTS))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(library); i++) {
        g_auto(GStrv) names = g_strsplit(library[i].names, " ", -1);
        for (char **name = names; *name; name++) {
            g_autofree char *path = g_build_filename(directory, *name, nullptr);
            /* GCC takes files with the same text for one, so each has its name in it. */
            g_autofree char *text =
                g_strdup_printf("#pragma once /* %s */\n%s", *name, library[i].text);
            workspace_write(path, text, strlen(text));
        }
    }
}

char *stand_ins_integer_header(void)
{
    return workspace_path("integers/stdint.h");
}

void stand_ins_add_integers(GPtrArray *flags, const char *triple)
{
    if (!triple_fast_integers(triple))
        return;
    g_autofree char *path = stand_ins_integer_header();
    g_autofree char *directory = g_path_get_dirname(path);
    workspace_write(path, integers, strlen(integers));
    flags_add(flags, "-isystem%s", directory);
    flags_add_words(flags, triple_fast_integers(triple));
}
