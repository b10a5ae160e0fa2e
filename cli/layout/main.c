/* snug layout: analyses each file on each target, then shows the results. */
#include "analysis.h"
#include "common/text.h"
#include "views/views.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct run {
    struct options options;
    struct toolchains toolchains;
    GArray *analyses; /* file by file, and for each file target by target */
    GPtrArray *types;
    bool failed;
};

#define ANALYSIS_AT(run, index) (&g_array_index((run)->analyses, struct analysis, index))

static bool plan_file(struct run *run, const char *path)
{
    g_autofree char *contents = NULL;
    gsize length;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(path, &contents, &length, &error)) {
        complain("%s", error->message);
        return false;
    }
    /* A build's flags bring their own directory, and clang takes a leading - for a flag. */
    if (run->options.build_dir || *path == '-') {
        g_autofree char *absolute = g_canonicalize_filename(path, NULL);
        path = g_intern_string(absolute);
    }

    for (guint t = 0; t < run->options.targets->len; t++) {
        struct analysis analysis = {
            .options = &run->options,
            .toolchain = toolchains_get(&run->toolchains, path, run->options.targets->pdata[t]),
            .path = path,
            .text = g_string_new_len(contents, (gssize)length),
        };
        if (!analysis.toolchain)
            return false;
        g_array_append_val(run->analyses, analysis);
    }
    return true;
}

static void run_analysis(void *analysis, void *unused G_GNUC_UNUSED)
{
    analysis_run(analysis);
}

static void run_analyses(struct run *run)
{
    GThreadPool *threads =
        g_thread_pool_new(run_analysis, NULL, (int)g_get_num_processors(), FALSE, NULL);
    for (guint i = 0; i < run->analyses->len; i++)
        g_thread_pool_push(threads, ANALYSIS_AT(run, i), NULL);
    g_thread_pool_free(threads, FALSE, TRUE);
}

static void print_messages(struct run *run)
{
    const char *previous = "";
    for (guint i = 0; i < run->analyses->len; i++) {
        const struct analysis *analysis = ANALYSIS_AT(run, i);
        if (!g_str_equal(analysis->messages->str, previous))
            fputs(previous = analysis->messages->str, stderr);
        bool is_cxx = analysis->toolchain->is_cxx;
        bool may_be_cxx = !is_cxx && !g_str_has_suffix(analysis->path, ".c");
        if (analysis->failed)
            complain("%s does not compile as %s for %s%s", analysis->path, is_cxx ? "C++" : "C",
                     analysis->toolchain->name, may_be_cxx ? " (if it is C++, add -- -x c++)" : "");
        run->failed |= analysis->failed;
    }
    for (guint t = 0; t < run->options.types->len && !run->failed; t++) {
        bool matched = false;
        for (guint i = 0; i < run->analyses->len; i++)
            matched |= ANALYSIS_AT(run, i)->matched[t];
        if (!matched)
            complain("--type %s: no struct or union of that name is defined",
                     (const char *)run->options.types->pdata[t]);
        run->failed |= !matched;
    }
}

/* Gathers each type's versions. A type that several files include is shown once. */
static void gather_types(struct run *run)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < run->analyses->len; i++) {
        const struct analysis *analysis = ANALYSIS_AT(run, i);
        g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint r = 0; r < analysis->records->len; r++) {
            struct record *record = analysis->records->pdata[r];
            /* Unnamed types, and those inside functions, can share a name. */
            void *name = (void *)(guintptr)record->name;
            guint use = GPOINTER_TO_UINT(g_hash_table_lookup(uses, name));
            g_hash_table_insert(uses, name, GUINT_TO_POINTER(use + 1));

            g_autofree char *file = g_canonicalize_filename(record->file, NULL);
            if (!g_hash_table_add(seen,
                                  g_strdup_printf("%s:%u %s %u %s %ju %ju", file, record->line,
                                                  record->name, use, record->target,
                                                  (uintmax_t)record->layout.size,
                                                  (uintmax_t)record->layout.padding_bits)))
                continue;
            char *key =
                g_strdup_printf("%u %s %u", i / run->options.targets->len, record->name, use);
            Versions *versions = g_hash_table_lookup(by_name, key);
            if (!versions)
                g_ptr_array_add(run->types, versions = g_ptr_array_new());
            g_hash_table_insert(by_name, key, versions);
            g_ptr_array_add(versions, record);
        }
    }
}

static void print_text(const struct run *run)
{
    for (guint i = 0; i < run->types->len; i++) {
        const Versions *versions = run->types->pdata[i];
        if (i > 0)
            putchar('\n');
        if (versions->len == 1)
            table_print(VERSION_AT(versions, 0));
        else
            comparison_print(versions);
        if (run->options.reorder)
            advice_print(versions);
    }
}

static int show(const struct run *run)
{
    const struct options *options = &run->options;
    if (run->types->len == 0 && run->failed)
        return EXIT_TROUBLE;
    if (run->types->len == 0 && !options->check)
        complain("no struct or union is defined there%s",
                 options->all ? "" : "; --all adds the included files");

    text_use_colour(options->colour);
    if (options->format == FORMAT_JSON)
        json_print(run->types);
    else if (options->format == FORMAT_SVG)
        svg_print(run->types);
    else if (!options->check)
        print_text(run);

    bool could_shrink = false;
    for (guint i = 0; options->check && i < run->types->len; i++)
        could_shrink |=
            advice_check(run->types->pdata[i], options->reorder, options->format != FORMAT_TEXT);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write the output: %s", strerror(errno));
        return EXIT_TROUBLE;
    }
    return run->failed ? EXIT_TROUBLE : could_shrink ? EXIT_COULD_SHRINK : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    /* Static, so that what is left for the system to free is not taken for a leak. */
    static struct run run;
    options_parse(&run.options, argc, argv);
    run.analyses = g_array_new(FALSE, FALSE, sizeof(struct analysis));
    run.types = g_ptr_array_new();

    if (!toolchains_open(&run.toolchains, &run.options))
        return EXIT_TROUBLE;
    for (guint i = 0; i < run.options.files->len; i++)
        if (!plan_file(&run, run.options.files->pdata[i]))
            return EXIT_TROUBLE;
    run_analyses(&run);
    print_messages(&run);
    gather_types(&run);
    return show(&run);
}
