/* snug layout: analyses each file on each target, then shows the results. */
#include "catalogue.h"
#include "common/text.h"
#include "common/workspace.h"
#include "views/views.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct run {
    struct options options;
    GArray *analyses;
    GPtrArray *types;
    bool failed;
};

static void run_analysis(void *analysis, [[maybe_unused]] void *unused)
{
    analysis_run(analysis);
}

static int compare_source_sizes(const void *left, const void *right)
{
    const struct analysis *a = *(void *const *)left;
    const struct analysis *b = *(void *const *)right;
    return (a->source_size < b->source_size) - (a->source_size > b->source_size);
}

/* The largest files go first. Then no core is left alone with one at the end, and most types in
 * headers fall to files that have to be parsed for their own. */
static void run_analyses(struct run *run)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    for (guint i = 0; i < run->analyses->len; i++)
        g_ptr_array_add(queue, ANALYSIS_AT(run->analyses, i));
    g_ptr_array_sort(queue, compare_source_sizes);
    GThreadPool *threads =
        g_thread_pool_new(run_analysis, nullptr, (int)g_get_num_processors(), FALSE, nullptr);
    for (guint i = 0; i < queue->len; i++)
        g_thread_pool_push(threads, queue->pdata[i], nullptr);
    g_thread_pool_free(threads, FALSE, TRUE);
}

static void print_messages(struct run *run)
{
    const char *previous = "";
    for (guint i = 0; i < run->analyses->len; i++) {
        const struct analysis *analysis = ANALYSIS_AT(run->analyses, i);
        if (!g_str_equal(analysis->messages->str, previous))
            fputs(previous = analysis->messages->str, stderr);
        run->failed |= analysis->failed;
    }
    for (guint t = 0; t < run->options.types->len && !run->failed; t++) {
        bool matched = false;
        for (guint i = 0; i < run->analyses->len; i++)
            matched |= ANALYSIS_AT(run->analyses, i)->selection.matched[t];
        if (!matched)
            complain("--type %s: no struct or union of that name is defined",
                     (const char *)run->options.types->pdata[t]);
        run->failed |= !matched;
    }
}

static void print_text(const struct run *run)
{
    const struct options *options = &run->options;
    if (options->summary)
        summary_print(run->types, options);
    for (guint i = 0; i < run->types->len; i++) {
        const Versions *versions = run->types->pdata[i];
        if (options->summary && !options->depth) {
            if (options->reorder)
                advice_print_shrinkable(versions, options);
            continue;
        }
        if (i > 0 || options->summary)
            putchar('\n');
        if (versions->len == 1)
            table_print(VERSION_AT(versions, 0), options->depth);
        else
            comparison_print(versions);
        if (options->reorder)
            advice_print(versions, options);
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
        json_print(run->types, options->depth);
    else if (options->format == FORMAT_SVG)
        svg_print(run->types, options->depth);
    else if (!options->check)
        print_text(run);

    bool passes = true;
    for (guint i = 0; options->check && i < run->types->len; i++)
        passes &= advice_check(run->types->pdata[i], options);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write the output: %s", strerror(errno));
        return EXIT_TROUBLE;
    }
    return run->failed ? EXIT_TROUBLE : passes ? EXIT_SUCCESS : EXIT_CHECK_FAILED;
}

int main(int argc, char **argv)
{
    /* Static, so that what is left for the system to free is not taken for a leak. */
    static struct run run;
    options_parse(&run.options, argc, argv);
    workspace_open();
    if (!(run.analyses = plan_analyses(&run.options)))
        return EXIT_TROUBLE;
    run_analyses(&run);
    /* Before the output, which a closed pipe can end. */
    workspace_remove();
    print_messages(&run);
    run.types = catalogue_gather(run.analyses, run.options.files->len == 0);
    return show(&run);
}
