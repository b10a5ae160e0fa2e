/* snug-bench races snug against its peers over the whole suite, or over the rows named. */
#include "measure/artifact.h"
#include "measure/chart.h"
#include "measure/quantity.h"
#include "measure/text.h"
#include "runner/document.h"
#include "runner/machine.h"
#include "runner/plots.h"
#include "runner/rows.h"
#include "runner/tables.h"

#include <argp.h>
#include <err.h>
#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    LIST = 256,
    QUICK,
    PEERS,
    VS,
    BUILD,
    SEED,
    SEEDS,
    REPEATS,
    TIME,
    GRID,
    GRID_BYTES,
    DETAIL,
    JSON,
    OUTPUT
};

enum { FIRST_REPORTED_SEED = 1001, MOST_SEEDS = 10000 };

static const struct argp_option options[] = {
    {"list", LIST, nullptr, 0, "List the groups and rows", 0},
    {nullptr, 0, nullptr, 0, "Contenders:", 1},
    {"peers", PEERS, "NAME,...", 0,
     "Only these of glibc, jemalloc, gperftools and mimalloc, or none (default: the first two, "
     "and the others if installed)",
     1},
    {"vs", VS, "[NAME=]LIB.so", 0, "Also this allocator; may be repeated", 1},
    {"build", BUILD, "DIR", 0,
     "Take snug and the workloads from another build, such as a 32-bit one", 1},
    {nullptr, 0, nullptr, 0, "Effort:", 2},
    {"quick", QUICK, nullptr, 0, "Defaults that take about two minutes", 2},
    {"seed", SEED, "N", 0, "Seed for requests, inputs and the footprint grid (default 1)", 2},
    {"seeds", SEEDS, "FIRST[,LAST]", 0,
     "The random workloads to run (default 1001,1200; tune on seeds up to 1000)", 2},
    {"repeats", REPEATS, "N", 0, "Runs of each row on each contender (default 5 or 3, by group)",
     2},
    {"time", TIME, "MS", 0, "Milliseconds timed in each run of a workload (default 30)", 2},
    {"grid", GRID, "N", 0, "Cells in the footprint grid (default 60)", 2},
    {"grid-bytes", GRID_BYTES, "SIZE", 0, "Live bytes in each cell (default 64 MiB)", 2},
    {nullptr, 0, nullptr, 0, "Output:", 3},
    {"detail", DETAIL, nullptr, 0,
     "Also each workload's peak memory, each seed and each footprint cell", 3},
    {"json", JSON, nullptr, 0, "Print JSON, not tables", 3},
    {"output", OUTPUT, "DIR", 0, "Also write results.md, results.json and a chart per group there",
     3},
    {0},
};

struct arguments {
    struct settings settings; /* zero where the default stands */
    bool lists, is_quick, is_detailed, prints_json;
    char *peers, *output;
    struct library_list libraries;
    size_t pattern_count;
    char **patterns;
};

static void parse_seeds(struct settings *settings, const char *text)
{
    struct quantity_range seeds = quantity_parse_range("--seeds", text, QUANTITY_SIZE);
    if (seeds.most - seeds.least >= MOST_SEEDS)
        errx(EXIT_USAGE, "--seeds: '%s' is more than %d seeds", text, MOST_SEEDS);
    settings->first_seed = seeds.least;
    settings->last_seed = seeds.most;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    struct arguments *arguments = state->input;
    struct settings *settings = &arguments->settings;
    switch (key) {
    case LIST:
        arguments->lists = true;
        break;
    case QUICK:
        arguments->is_quick = true;
        break;
    case PEERS:
        arguments->peers = text;
        break;
    case VS:
        library_list_add(&arguments->libraries, text);
        break;
    case BUILD:
        artifact_use_build(text);
        break;
    case SEED:
        settings->seed = quantity_parse("--seed", text, QUANTITY_RANGE(0, UINT32_MAX));
        break;
    case SEEDS:
        parse_seeds(settings, text);
        break;
    case REPEATS:
        settings->repeats = quantity_parse("--repeats", text, QUANTITY_RANGE(1, 1000));
        settings->headline_repeats = settings->program_repeats = settings->repeats;
        break;
    case TIME:
        settings->milliseconds = quantity_parse("--time", text, QUANTITY_RANGE(1, 3600000));
        break;
    case GRID:
        settings->grid_cells = quantity_parse("--grid", text, QUANTITY_RANGE(1, 10000));
        break;
    case GRID_BYTES:
        settings->footprint_bytes = quantity_parse("--grid-bytes", text, QUANTITY_SIZE);
        break;
    case DETAIL:
        arguments->is_detailed = true;
        break;
    case JSON:
        arguments->prints_json = true;
        break;
    case OUTPUT:
        arguments->output = text;
        break;
    case ARGP_KEY_ARGS:
        arguments->patterns = state->argv + state->next;
        arguments->pattern_count = (size_t)(state->argc - state->next);
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static struct arguments parse_arguments(int argc, char **argv)
{
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "[GROUP|ROW]... [-- WORKLOAD_OPTION...]",
        .doc = "Race snug against other allocators. Names may be patterns, such as 'io-*'. Options "
               "after -- go to each synthetic workload: see bench/workload --help.",
    };
    int own = 0;
    while (own < argc && strcmp(argv[own], "--") != 0)
        own++;
    struct arguments arguments = {.settings.seed = 1};
    arguments.settings.workload_options = (const char *const *)argv + own + (own < argc);
    argp_err_exit_status = EXIT_USAGE;
    argp_parse(&parser, own, argv, 0, nullptr, &arguments);

    struct settings *settings = &arguments.settings;
    bool is_quick = arguments.is_quick;
    if (!settings->repeats) {
        settings->repeats = is_quick ? 1 : 3;
        settings->headline_repeats = is_quick ? 3 : 5;
        settings->program_repeats = is_quick ? 1 : 5;
    }
    if (!settings->first_seed) {
        settings->first_seed = FIRST_REPORTED_SEED;
        settings->last_seed = FIRST_REPORTED_SEED + (is_quick ? 10 : 200) - 1;
    }
    if (!settings->milliseconds)
        settings->milliseconds = is_quick ? 8 : 30;
    if (!settings->grid_cells)
        settings->grid_cells = is_quick ? 20 : 60;
    if (!settings->footprint_bytes)
        settings->footprint_bytes = BLOCK_TOTAL_BYTES;
    return arguments;
}

static void require_peer(struct contenders *contenders, const char *name)
{
    if (!contenders_add_packaged(contenders, name))
        errx(EXIT_FAILURE, "%s is not installed: run tools/setup bench, or choose --peers", name);
}

static void enter_contenders(struct contenders *contenders, const struct arguments *arguments)
{
    contenders_add_snug(contenders, 0);
    if (!arguments->peers) {
        require_peer(contenders, "glibc");
        require_peer(contenders, "jemalloc");
        contenders_add_packaged(contenders, "gperftools");
        contenders_add_packaged(contenders, "mimalloc");
    } else if (strcmp(arguments->peers, "none") != 0) {
        for (char *rest = arguments->peers; rest;)
            require_peer(contenders, strsep(&rest, ","));
    }
    contenders_add_libraries(contenders, &arguments->libraries);
}

static void list_rows(const struct suite *suite)
{
    struct table table = {.text_columns = 3, .columns = 3};
    for (const struct row *row = suite->rows; row < suite->rows + suite->count; row++) {
        table_add(&table, "%s", row->group->name);
        table_add(&table, "%s", row->name);
        table_add(&table, "%s", row->description);
    }
    table_print(&table, TABLE_PLAIN, stdout);
    table_clear(&table);
}

static FILE *create_file(const char *directory, const char *name, const char *suffix)
{
    char *path = text_format("%s/%s.%s", directory, name, suffix);
    FILE *file = fopen(path, "we");
    if (!file)
        err(EXIT_FAILURE, "%s", path);
    free(path);
    return file;
}

static void close_file(FILE *file)
{
    if (ferror(file) || fclose(file))
        err(EXIT_FAILURE, "cannot write the results");
}

static void write_results(const struct suite *suite, const struct arguments *arguments)
{
    FILE *json = create_file(arguments->output, "results", "json");
    document_print(suite, json);
    close_file(json);

    struct page page = {create_file(arguments->output, "results", "md"), TABLE_MARKDOWN,
                        arguments->is_detailed};
    tables_print_summary(&page, suite);
    for (const struct group *group = groups; group < groups + group_count; group++) {
        if (!suite_rows_run(suite, group))
            continue;
        tables_print_group(&page, suite, group);
        fprintf(page.stream, "![%s](%s.svg)\n\n", group->title, group->name);
        FILE *svg = create_file(arguments->output, group->name, "svg");
        plots_write_group(suite, group, fileno(svg));
        close_file(svg);
    }
    tables_print_setup(&page, suite);
    close_file(page.stream);
}

static bool snug_failed(const struct suite *suite)
{
    for (size_t i = 0; i < suite->count; i++)
        if (suite->rows[i].results && suite->rows[i].results[0].failure)
            return true;
    return false;
}

int main(int argc, char **argv)
{
    struct arguments arguments = parse_arguments(argc, argv);
    static struct suite suite;
    suite.settings = arguments.settings;
    rows_add_random(&suite);
    rows_add_workloads(&suite);
    if (machine_word_bits() == CHAR_BIT * sizeof(void *))
        rows_add_programs(&suite);
    rows_add_grid(&suite);
    if (arguments.lists) {
        list_rows(&suite);
        return EXIT_SUCCESS;
    }

    enter_contenders(&suite.contenders, &arguments);
    suite_choose(&suite, arguments.patterns, arguments.pattern_count);
    if (arguments.output) {
        chart_require();
        if (mkdir(arguments.output, 0777) && errno != EEXIST)
            err(EXIT_USAGE, "--output: '%s'", arguments.output);
    }

    struct page terminal = {stdout, TABLE_PLAIN, arguments.is_detailed};
    for (const struct group *group = groups; group < groups + group_count; group++) {
        suite_run_group(&suite, group);
        if (!arguments.prints_json)
            tables_print_group(&terminal, &suite, group);
    }
    if (arguments.prints_json)
        document_print(&suite, stdout);
    else
        tables_print_summary(&terminal, &suite);
    if (arguments.output)
        write_results(&suite, &arguments);
    close_file(stdout);
    return snug_failed(&suite) ? EXIT_FAILURE : EXIT_SUCCESS;
}
