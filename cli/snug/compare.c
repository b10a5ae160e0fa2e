#include "command.h"
#include "executable.h"
#include "measure/export.h"
#include "measure/race.h"
#include "measure/table.h"
#include "measure/text.h"
#include "replay.h"

#include <err.h>
#include <stdlib.h>

enum { ALIGN = 256, VS, RUNS, TIMEOUT, LOAD, READY, IGNORE_STATUS, JSON };
enum { USUAL_RUNS = 10, HANG_SECONDS = 60 };
constexpr double SLOW_SECONDS = 2;
constexpr double HANG_FACTOR = 50;

static const struct argp_option options[] = {
    {"align", ALIGN, "N,...", 0, "Run snug at each of these minimum alignments (default 16,64)", 0},
    COMMAND_VS_OPTION(VS),
    {"runs", RUNS, "N", 0, "Runs on each allocator (default 10, or 5 if one takes over 2 s)", 0},
    {"timeout", TIMEOUT, "SECONDS", 0, "Fail a run that takes longer", 0},
    {"load", LOAD, "SHELL", 0, "COMMAND is a server: measure it alone while this drives it", 0},
    {"ready", READY, "SHELL", 0, "Start the load once this succeeds", 0},
    {"ignore-status", IGNORE_STATUS, nullptr, 0, "Accept whatever exit status COMMAND has on glibc",
     0},
    {"json", JSON, nullptr, 0, "Print JSON, with every run", 0},
    {0},
};

struct comparison {
    struct quantity_list aligns;
    struct library_list libraries;
    size_t runs, timeout;
    const char *load, *ready;
    bool ignores_status, prints_json;
    const char *const *program;
    struct contenders contenders; /* glibc comes first, and the builds of snug last */
    struct result *results;
};

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    struct comparison *comparison = state->input;
    if (key == ALIGN)
        quantity_parse_list("--align", text, COMMAND_MIN_ALIGN, &comparison->aligns);
    else if (key == VS)
        library_list_add(&comparison->libraries, text);
    else if (key == RUNS)
        comparison->runs = quantity_parse("--runs", text, QUANTITY_RANGE(1, 1000));
    else if (key == TIMEOUT)
        comparison->timeout = quantity_parse("--timeout", text, QUANTITY_RANGE(1, 1000000));
    else if (key == LOAD)
        comparison->load = text;
    else if (key == READY)
        comparison->ready = text;
    else if (key == IGNORE_STATUS)
        comparison->ignores_status = true;
    else if (key == JSON)
        comparison->prints_json = true;
    else
        return command_parse_program(key, state, &comparison->program);
    return 0;
}

/* An untimed run on glibc shows that the command works, and brings its files into memory. */
static struct trial rehearse(struct comparison *comparison, const char *path)
{
    struct replay replay = replay_start();
    struct trial trial = {.argv = comparison->program,
                          .path = path,
                          .output = TRIAL_DISCARDED,
                          .input = replay.first,
                          .timeout = (unsigned)comparison->timeout,
                          .load = comparison->load,
                          .ready = comparison->ready};
    struct outcome outcome = race_run_once(&trial, &comparison->contenders.list[0]);
    replay_stop_recording(&replay);

    bool has_bad_status = outcome.exit_status > 0;
    if (outcome.failure && !(has_bad_status && comparison->ignores_status))
        errx(EXIT_FAILURE, "cannot measure '%s' on glibc (%s)%s", trial.argv[0], outcome.failure,
             has_bad_status && !trial.load ? "; if that status is normal, use --ignore-status"
                                           : "");
    if (outcome.leaves_processes)
        warnx("'%s' leaves processes running: they are not measured, and may disturb later runs",
              trial.load ? trial.load : trial.argv[0]);
    if (!comparison->runs)
        comparison->runs = outcome.seconds > SLOW_SECONDS ? SAMPLE_ENOUGH : USUAL_RUNS;
    trial.input = replay.later;
    trial.exit_status = has_bad_status ? outcome.exit_status : 0;
    if (!trial.timeout)
        trial.timeout = HANG_SECONDS + (unsigned)(HANG_FACTOR * outcome.seconds);
    outcome_clear(&outcome);
    return trial;
}

static double ratio_of(const struct sample *sample, const struct sample *base)
{
    return sample_estimate(sample).value / sample_estimate(base).value;
}

static char *describe_ratio(const struct sample *sample, const struct sample *base)
{
    if (!sample->count || !base->count)
        return text_format("-");
    return text_format("%s%.2fx", sample_differs(sample, base) ? "" : "(within noise) ",
                       ratio_of(sample, base));
}

static void add_measure(struct table *table, const struct sample *sample, const struct sample *base,
                        double scale, const char *unit)
{
    struct estimate estimate = sample_estimate(sample);
    estimate.value *= scale;
    table_add_estimate(table, estimate, unit);
    table_take(table, sample == base ? text_format("%s", "") : describe_ratio(sample, base));
}

static void add_time(struct table *table, const struct sample *sample, const struct sample *base)
{
    bool is_brief = sample_estimate(base).value < 1;
    add_measure(table, sample, base, is_brief ? 1000 : 1, is_brief ? " ms" : " s");
}

static void print_work(const struct comparison *comparison)
{
    static const char *const headings[] = {"allocator", "processor time", "against glibc",
                                           "page faults", "against glibc"};
    const struct result *results = comparison->results;
    struct table table = {.text_columns = 1};
    table_add_row(&table, headings, COUNT_OF(headings));
    for (size_t i = 0; i < comparison->contenders.count; i++) {
        table_add(&table, "%s", comparison->contenders.list[i].name);
        add_time(&table, &results[i].processor_seconds, &results->processor_seconds);
        add_measure(&table, &results[i].page_faults, &results->page_faults, 1, "");
    }
    table_print(&table, TABLE_PLAIN, stdout);
    table_clear(&table);
    putchar('\n');
}

static void print_alignment_costs(const struct comparison *comparison)
{
    const struct contenders *contenders = &comparison->contenders;
    size_t first = contenders->count - comparison->aligns.count;
    const struct result *base = &comparison->results[first];
    struct table table = {.text_columns = 1};
    table_add_row(&table, (const char *[]){"minimum alignment", "time", "peak memory"}, 3);
    for (size_t i = first + 1; i < contenders->count; i++) {
        const struct result *result = &comparison->results[i];
        table_add(&table, "%zu against %zu", contenders->list[i].min_align,
                  contenders->list[first].min_align);
        table_take(&table, describe_ratio(&result->figure, &base->figure));
        table_take(&table, describe_ratio(&result->peak_bytes, &base->peak_bytes));
    }
    if (comparison->aligns.count > 1) {
        table_print(&table, TABLE_PLAIN, stdout);
        putchar('\n');
    }
    table_clear(&table);
}

static void print_tables(const struct comparison *comparison)
{
    static const char *const headings[] = {"allocator", "time", "against glibc", "peak memory",
                                           "against glibc"};
    const struct contenders *contenders = &comparison->contenders;
    const struct result *results = comparison->results;

    struct table table = {.text_columns = 1};
    table_add_row(&table, headings, COUNT_OF(headings));
    for (size_t i = 0; i < contenders->count; i++) {
        table_add(&table, "%s", contenders->list[i].name);
        add_time(&table, &results[i].figure, &results->figure);
        add_measure(&table, &results[i].peak_bytes, &results->peak_bytes, 1.0 / (1 << 20), " MiB");
    }
    table_print(&table, TABLE_PLAIN, stdout);
    table_clear(&table);
    putchar('\n');
    print_work(comparison);
    print_alignment_costs(comparison);

    printf("Medians of %zu runs; lower is better. snug/N is snug with a minimum alignment of N.\n",
           comparison->runs);
    if (comparison->load)
        puts("Time is the load's. The other figures are the server's alone.");
    if (comparison->runs < SAMPLE_ENOUGH)
        printf("It takes %d runs to tell any difference from noise.\n", SAMPLE_ENOUGH);
    for (size_t i = 0; i < contenders->count; i++)
        if (results[i].failure)
            printf("%s failed: %s\n", contenders->list[i].name, results[i].failure);
}

static json_t *describe_measure(const struct sample *sample, const struct sample *base)
{
    json_t *measure = export_sample(sample);
    json_object_set_new(measure, "ratio", export_number(ratio_of(sample, base)));
    json_object_set_new(measure, "within_noise", json_boolean(!sample_differs(sample, base)));
    return measure;
}

static void print_json(const struct comparison *comparison)
{
    json_t *program = json_array(), *allocators = json_array();
    for (const char *const *word = comparison->program; *word; word++)
        json_array_append_new(program, export_text(*word));
    for (size_t i = 0; i < comparison->contenders.count; i++) {
        const struct contender *contender = &comparison->contenders.list[i];
        const struct result *result = &comparison->results[i], *base = comparison->results;
        json_t *allocator = export_contender(contender);
        json_object_update_new(
            allocator,
            json_pack("{so so so so so so}", "min_align",
                      contender->min_align ? json_integer((json_int_t)contender->min_align)
                                           : json_null(),
                      "failure", export_text(result->failure), "seconds",
                      describe_measure(&result->figure, &base->figure), "processor_seconds",
                      describe_measure(&result->processor_seconds, &base->processor_seconds),
                      "page_faults", describe_measure(&result->page_faults, &base->page_faults),
                      "peak_bytes", describe_measure(&result->peak_bytes, &base->peak_bytes)));
        json_array_append_new(allocators, allocator);
    }
    export_print(json_pack("{so so sI so}", "command", program, "load",
                           export_text(comparison->load), "runs", (json_int_t)comparison->runs,
                           "allocators", allocators),
                 stdout);
}

int command_compare(int argc, char **argv)
{
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "[--] COMMAND [ARGUMENT...]",
        .doc = "Time COMMAND, and find its peak memory and page faults, under glibc, each of "
               "jemalloc, gperftools "
               "and mimalloc that is installed, and snug.\v"
               "COMMAND runs many times, so it must be safe to repeat. Each run gets the same "
               "standard input, and its output is discarded.",
    };
    static struct comparison comparison;
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, nullptr, &comparison);
    if (comparison.ready && !comparison.load)
        errx(EXIT_USAGE, "--ready needs --load");
    if (comparison.load && comparison.ignores_status && !comparison.ready)
        errx(EXIT_USAGE, "--ignore-status with --load needs --ready: the load's status would not "
                         "show whether the server had started");
    if (!comparison.aligns.count)
        comparison.aligns = (struct quantity_list){2, {16, 64}};

    struct executable executable = executable_find(comparison.program[0]);
    if (executable.obstacle)
        errx(EXIT_USAGE, "%s: it cannot be preloaded, so there is nothing to compare",
             executable.obstacle);
    contenders_add_all_packaged(&comparison.contenders);
    contenders_add_libraries(&comparison.contenders, &comparison.libraries);
    for (size_t i = 0; i < comparison.aligns.count; i++)
        contenders_add_snug(&comparison.contenders, comparison.aligns.values[i]);

    struct trial trial = rehearse(&comparison, executable.path);
    race_plan(comparison.runs * comparison.contenders.count);
    comparison.results = race_run(trial.argv[0], &trial, &comparison.contenders, comparison.runs);
    if (comparison.prints_json)
        print_json(&comparison);
    else
        print_tables(&comparison);
    for (size_t i = 0; i < comparison.contenders.count; i++)
        if (!comparison.results[i].failure)
            return EXIT_SUCCESS;
    warnx("every allocator failed: is '%s' safe to repeat?", trial.argv[0]);
    return EXIT_FAILURE;
}
