#include "command.h"
#include "measure/block.h"
#include "measure/chart.h"
#include "measure/export.h"
#include "measure/table.h"
#include "measure/text.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { SIZE = 256, ALIGN, VS, RUNS, JSON, CSV, SVG };

static const struct argp_option options[] = {
    {"size", SIZE, "SIZE,...", 0, "Block sizes, up to 1 GiB (default 24,100,1000,5000,100k)", 0},
    {"align", ALIGN, "N,...", 0, "Alignments, up to 1 GiB (default 16,64,4k)", 0},
    COMMAND_VS_OPTION(VS),
    {"runs", RUNS, "N", 0, "Timed runs of each (default 3)", 0},
    {"json", JSON, nullptr, 0, "Print JSON", 0},
    {"csv", CSV, nullptr, 0, "Print CSV", 0},
    {"svg", SVG, nullptr, 0, "Print an SVG chart; needs gnuplot", 0},
    {0},
};

/* One size and alignment on one allocator. The figures are NAN after a failure. */
struct cost {
    struct block block;
    const char *allocator, *failure;
    double usable, resident, overhead;
    struct estimate nanoseconds;
};

struct grid {
    struct quantity_list sizes, aligns;
    struct library_list libraries;
    size_t runs;
    int format; /* its option's key, or 0 for a table */
    struct contenders contenders;
    size_t count;
    struct cost *costs; /* block by block, one per contender */
};

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    struct grid *grid = state->input;
    if (key == SIZE) {
        quantity_parse_list("--size", text, QUANTITY_SIZE, &grid->sizes);
    } else if (key == ALIGN) {
        quantity_parse_list("--align", text, QUANTITY_ALIGNMENT, &grid->aligns);
    } else if (key == VS) {
        library_list_add(&grid->libraries, text);
    } else if (key == RUNS) {
        grid->runs = quantity_parse("--runs", text, QUANTITY_RANGE(1, 1000));
    } else if (key == JSON || key == CSV || key == SVG) {
        if (grid->format && grid->format != key)
            argp_error(state, "choose one of --json, --csv and --svg");
        grid->format = key;
    } else if (key == ARGP_KEY_ARG) {
        argp_error(state, "unexpected argument '%s'; lists are separated by commas", text);
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static void measure_block(struct grid *grid, struct block block)
{
    const struct contenders *contenders = &grid->contenders;
    const struct result *bytes = block_race_footprint(block, BLOCK_TOTAL_BYTES, contenders);
    const struct result *times = block_race_time(block, contenders, grid->runs);
    for (size_t i = 0; i < contenders->count; i++) {
        double resident = sample_estimate(&bytes[i].figure).value;
        grid->costs[grid->count++] = (struct cost){
            .block = block,
            .allocator = contenders->list[i].name,
            .failure = bytes[i].failure ? bytes[i].failure : times[i].failure,
            .usable = sample_estimate(&bytes[i].more_figures[0]).value,
            .resident = resident,
            .overhead = resident - (double)block.size,
            .nanoseconds = sample_estimate(&times[i].figure),
        };
    }
}

static void add_number(struct table *table, double value, int decimals, const char *unit)
{
    if (isnan(value))
        table_add(table, "%s", "");
    else
        table_add(table, "%.*f%s", decimals, value, unit);
}

static void add_bytes(struct table *table, const struct cost *cost)
{
    table_add(table, "%zu", cost->block.size);
    table_add(table, "%zu", cost->block.align);
    table_add(table, "%s", cost->allocator);
    add_number(table, cost->usable, 0, "");
    add_number(table, cost->resident, 1, "");
    add_number(table, cost->overhead, 1, "");
}

static void print_table(const struct grid *grid)
{
    static const char *const headings[] = {"size",     "align",    "allocator", "usable",
                                           "resident", "overhead", "of size",   "time"};
    struct table table = {.text_columns = 3};
    table_add_row(&table, headings, COUNT_OF(headings));
    for (size_t i = 0; i < grid->count; i++) {
        const struct cost *cost = &grid->costs[i];
        if (i && i % grid->contenders.count == 0)
            table_add_row(&table, (const char *[]){""}, 1);
        add_bytes(&table, cost);
        add_number(&table, 100 * cost->overhead / (double)cost->block.size, 1, "%");
        table_add_estimate(&table, cost->nanoseconds, " ns");
    }
    table_print(&table, TABLE_PLAIN, stdout);
    table_clear(&table);

    puts("\nBytes per live block; overhead is resident less size. Time is for one free, one\n"
         "posix_memalign and a first write.");
    for (const struct cost *cost = grid->costs; cost < grid->costs + grid->count; cost++)
        if (cost->failure)
            printf("%s failed on %zu at %zu: %s\n", cost->allocator, cost->block.size,
                   cost->block.align, cost->failure);
}

/* JSON has the same fields under the same names. */
static const char *const fields[] = {"size",         "align",          "allocator",
                                     "usable_bytes", "resident_bytes", "overhead_bytes",
                                     "nanoseconds",  "spread",         "failure"};

static void print_csv(const struct grid *grid)
{
    struct table table = {};
    table_add_row(&table, fields, COUNT_OF(fields));
    for (const struct cost *cost = grid->costs; cost < grid->costs + grid->count; cost++) {
        add_bytes(&table, cost);
        add_number(&table, cost->nanoseconds.value, 2, "");
        add_number(&table, cost->nanoseconds.spread, 3, "");
        table_add(&table, "%s", cost->failure ? cost->failure : "");
    }
    table_print(&table, TABLE_CSV, stdout);
    table_clear(&table);
}

static void print_json(const struct grid *grid)
{
    json_t *allocators = json_array(), *results = json_array();
    for (size_t i = 0; i < grid->contenders.count; i++)
        json_array_append_new(allocators, export_contender(&grid->contenders.list[i]));
    for (const struct cost *cost = grid->costs; cost < grid->costs + grid->count; cost++) {
        json_t *result = json_object();
        json_t *values[COUNT_OF(fields)] = {
            json_integer((json_int_t)cost->block.size),
            json_integer((json_int_t)cost->block.align),
            export_text(cost->allocator),
            export_number(cost->usable),
            export_number(cost->resident),
            export_number(cost->overhead),
            export_number(cost->nanoseconds.value),
            export_number(cost->nanoseconds.spread),
            export_text(cost->failure),
        };
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            json_object_set_new(result, fields[i], values[i]);
        json_array_append_new(results, result);
    }
    export_print(json_pack("{so so}", "allocators", allocators, "results", results), stdout);
}

static void print_chart(const struct grid *grid)
{
    const double least_percent = 0.1; /* a logarithmic axis has no zero */
    size_t rows = grid->count / grid->contenders.count;
    char **labels = must_have(calloc(rows, sizeof *labels));
    struct estimate *bytes = must_have(calloc(grid->count, sizeof *bytes));
    struct estimate *times = must_have(calloc(grid->count, sizeof *times));
    for (size_t row = 0; row < rows; row++)
        labels[row] = block_label(grid->costs[row * grid->contenders.count].block);
    for (size_t i = 0; i < grid->count; i++) {
        double percent = 100 * grid->costs[i].overhead / (double)grid->costs[i].block.size;
        bytes[i].value = percent < least_percent ? least_percent : percent;
        times[i] = grid->costs[i].nanoseconds;
    }
    struct chart chart = {
        .title = "The cost of one block, by size and alignment (left is better)",
        .contenders = &grid->contenders,
        .rows = rows,
        .labels = (const char *const *)labels,
        .panel_count = 2,
        .panels = {{"overhead, % of size (0.1 or more)", bytes, true},
                   {"nanoseconds to free and allocate", times, true}},
    };
    chart_write(&chart, STDOUT_FILENO);
    for (size_t row = 0; row < rows; row++)
        free(labels[row]);
    free(labels);
    free(bytes);
    free(times);
}

int command_overhead(int argc, char **argv)
{
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .doc = "Measure bytes and nanoseconds per block, for each size at each alignment, under "
               "glibc, each of jemalloc, gperftools and mimalloc that is installed, and snug.\v"
               "Write sizes as 4096, 4k, 4KiB or 0x1000. Every unit is a power of 1024.",
    };
    static struct grid grid = {.runs = 3};
    argp_parse(&parser, argc, argv, 0, nullptr, &grid);
    if (!grid.sizes.count)
        grid.sizes = (struct quantity_list){5, {24, 100, 1000, 5000, 100 << 10}};
    if (!grid.aligns.count)
        grid.aligns = (struct quantity_list){3, {16, 64, 4096}};
    if (grid.format == SVG)
        chart_require();

    contenders_add_all_packaged(&grid.contenders);
    contenders_add_libraries(&grid.contenders, &grid.libraries);
    contenders_add_snug(&grid.contenders, 0);
    size_t count = grid.sizes.count * grid.aligns.count * grid.contenders.count;
    grid.costs = must_have(calloc(count, sizeof *grid.costs));
    race_plan(count * (1 + grid.runs));
    for (size_t i = 0; i < grid.sizes.count; i++)
        for (size_t j = 0; j < grid.aligns.count; j++)
            measure_block(&grid, (struct block){grid.aligns.values[j], grid.sizes.values[i]});

    if (grid.format == JSON)
        print_json(&grid);
    else if (grid.format == CSV)
        print_csv(&grid);
    else if (grid.format == SVG)
        print_chart(&grid);
    else
        print_table(&grid);
    for (size_t i = 0; i < grid.count; i++)
        if (!grid.costs[i].failure)
            return EXIT_SUCCESS;
    warnx("every allocator failed");
    return EXIT_FAILURE;
}
