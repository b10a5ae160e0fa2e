#include "read/flags.h"

#include "common/text.h"
#include <string.h>

GPtrArray *flags_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

void flags_add(GPtrArray *flags, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(flags, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void flags_append(GPtrArray *flags, const GPtrArray *more)
{
    for (guint i = 0; i < more->len; i++)
        g_ptr_array_add(flags, g_strdup(more->pdata[i]));
}

GPtrArray *flags_copy(const GPtrArray *flags)
{
    GPtrArray *copy = flags_new();
    flags_append(copy, flags);
    return copy;
}

void flags_add_words(GPtrArray *flags, const char *words)
{
    g_auto(GStrv) each = g_strsplit(words, " ", -1);
    for (char **word = each; *word; word++)
        g_ptr_array_add(flags, g_strdup(*word));
}

void flags_remove(GPtrArray *flags, const char *patterns)
{
    for (guint i = flags->len; i-- > 0;)
        if (text_matches(flags->pdata[i], patterns))
            g_ptr_array_remove_index(flags, i);
}

char *flags_join(const GPtrArray *flags)
{
    GString *joined = g_string_new(nullptr);
    for (guint i = 0; i < flags->len; i++) {
        g_autofree char *quoted = g_shell_quote(flags->pdata[i]);
        g_string_append_printf(joined, i ? " %s" : "%s", quoted);
    }
    return g_string_free(joined, FALSE);
}

const char *flags_value(const GPtrArray *flags, const char *prefix)
{
    for (guint i = flags->len; i-- > 0;)
        if (g_str_has_prefix(flags->pdata[i], prefix))
            return (const char *)flags->pdata[i] + strlen(prefix);
    return nullptr;
}

GPtrArray *flags_join_values(const GPtrArray *words)
{
    static const struct {
        const char *flags;
        const char *joint;
    } joints[] = {
        {"-[DUIxoBLl]|-M[FTQJ]|-isystem|-iquote|-idirafter|-isysroot|-include|-imacros|-iprefix|"
         "-iwithprefix|-iwithprefixbefore",
         ""},
        {"--sysroot|--target|--param|-specs|--specs|-std", "="},
        {"-wrapper|-mllvm|-Xassembler|-Xlinker|-include-pch|-load|-*serialize-diagnostics|"
         "-dumpdir|-dumpbase|-aux-info|--config",
         " "},
    };
    GPtrArray *flags = flags_new();
    for (guint i = 0; i < words->len; i++) {
        const char *word = words->pdata[i];
        const char *joint = nullptr;
        if (g_str_equal(word, "-target"))
            word = "--target";
        word += text_matches(word, "--std|--std=*|--include|--imacros");
        for (size_t j = 0; j < G_N_ELEMENTS(joints); j++)
            if (i + 1 < words->len && text_matches(word, joints[j].flags))
                joint = joints[j].joint;
        flags_add(flags, "%s%s%s", word, joint ? joint : "",
                  joint ? (char *)words->pdata[++i] : "");
    }
    return flags;
}

bool flag_is_for_preprocessor(const char *flag)
{
    return text_matches(flag, "-[DUI]*|-isystem*|-iquote*|-idirafter*|-include*|-imacros*|"
                              "-iprefix*|-iwithprefix*");
}

bool flag_is_for_output(const char *flag)
{
    return text_matches(
        flag,
        "-[cSEsvw]|--|-[oMgLl]*|-W[!p]*|-Wp[!,]*|-W|-Wp,-M*|-pipe|-pedantic*|-static*|-shared|"
        "-rdynamic|--param*|--coverage|--write-*|-*save-temps*|-*serialize-diagnostics*|"
        "-dump*|-aux-info*|-Xassembler*|-Xlinker*|-mllvm*|-include-pch*|-f*lto*|-fdump*|"
        "-f*profile*|-f*coverage*|-fopt-info*|-f*optimization-record*|-ftime-*|-f*-report*|"
        "-fstack-usage|-fcallgraph-info*|-f*debug*|-f*-prefix-map*|-fsyntax-only|"
        "-f*diagnostics*|-fmessage-length*|-fuse-ld*|-fanalyzer*|-fdeps*|-f*pch*");
}
