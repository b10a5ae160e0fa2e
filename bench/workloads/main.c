/* Runs one synthetic workload on whichever allocator the process has, and prints its time. */
#include "measure/quantity.h"
#include "workloads/entry.h"
#include "workloads/harness.h"

#include <argp.h>
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LIST = 256, SEED, TIME, ROUNDS, SIZE, ALIGN, UNIFORM, LIVE, THREADS, ENTRY_POINT, AGED };

static const struct argp_option options[] = {
    {"list", LIST, nullptr, 0, "List the workloads: group, name, baseline, linking, description",
     0},
    {"seed", SEED, "N", 0, "Seed for the requests and their order (default 1)", 0},
    {"time", TIME, "MS", 0, "Milliseconds to time (default 30)", 0},
    {"rounds", ROUNDS, "N", 0, "Do a fixed amount of work instead, as for callgrind", 0},
    {nullptr, 0, nullptr, 0, "To reshape the workload:", 1},
    {"size", SIZE, "LEAST[,MOST]", 0, "Block sizes", 1},
    {"align", ALIGN, "LEAST[,MOST]", 0, "Alignments, for an entry point that takes them", 1},
    {"uniform", UNIFORM, nullptr, 0, "Draw sizes evenly over the range, not its logarithm", 1},
    {"live", LIVE, "N", 0, "Blocks that each thread holds", 1},
    {"threads", THREADS, "N", 0, "Threads", 1},
    {"entry", ENTRY_POINT, "NAME", 0, "Entry point: a name from the entry group, or none", 1},
    {"aged", AGED, nullptr, 0, "Age the heap first", 1},
    {0},
};

struct arguments {
    const struct workload *chosen;
    struct workload changes; /* zero where the catalog's value stands */
    size_t milliseconds, rounds;
};

[[noreturn]] static void list_workloads(void)
{
    for (const struct workload *row = catalog; row < catalog + catalog_count; row++)
        printf("%s\t%s\t%s\t%s\t%s\n", row->group, row->name, row->baseline ? row->baseline : "",
               row->is_linked ? "static" : "shared", row->description);
    exit(EXIT_SUCCESS);
}

static const struct workload *find_workload(const char *name)
{
    for (const struct workload *row = catalog; row < catalog + catalog_count; row++)
        if (!strcmp(row->name, name))
            return row;
    errx(EXIT_USAGE, "no workload is called '%s'; see --list", name);
}

static struct range parse_range(const char *option, const char *text, struct quantity_rule rule)
{
    struct quantity_range range = quantity_parse_range(option, text, rule);
    return (struct range){(uint32_t)range.least, (uint32_t)range.most};
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    struct arguments *arguments = state->input;
    struct workload *changes = &arguments->changes;
    switch (key) {
    case LIST:
        list_workloads();
    case SEED:
        changes->seed = quantity_parse("--seed", text, QUANTITY_RANGE(0, UINT32_MAX));
        break;
    case TIME:
        arguments->milliseconds = quantity_parse("--time", text, QUANTITY_SIZE);
        break;
    case ROUNDS:
        arguments->rounds = quantity_parse("--rounds", text, QUANTITY_SIZE);
        break;
    case SIZE:
        changes->size =
            parse_range("--size", text, QUANTITY_RANGE(ENTRY_LEAST_SIZE, QUANTITY_LIMIT));
        break;
    case ALIGN:
        changes->align =
            parse_range("--align", text, (struct quantity_rule){8, QUANTITY_LIMIT, true});
        break;
    case UNIFORM:
        changes->is_uniform = true;
        break;
    case LIVE:
        changes->live = (uint32_t)quantity_parse("--live", text, QUANTITY_RANGE(1, 1 << 27));
        break;
    case THREADS:
        changes->threads =
            (uint32_t)quantity_parse("--threads", text, QUANTITY_RANGE(1, HARNESS_THREAD_LIMIT));
        break;
    case ENTRY_POINT:
        if (!entry_find(text))
            errx(EXIT_USAGE, "--entry: no entry point is called '%s'", text);
        changes->entry = text;
        break;
    case AGED:
        changes->is_aged = true;
        break;
    case ARGP_KEY_ARG:
        if (arguments->chosen)
            return ARGP_ERR_UNKNOWN;
        arguments->chosen = find_workload(text);
        break;
    case ARGP_KEY_NO_ARGS:
        errx(EXIT_USAGE, "name a workload; see --list");
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

/* A reshaped workload may ask for what its entry point cannot take. */
static void fit_to_entry(struct workload *workload)
{
    enum entry_kind kind = entry_find(workload->entry)->kind;
    if (kind == ENTRY_PLAIN) {
        workload->align = (struct range){0, 0};
    } else if (kind == ENTRY_TYPED) {
        workload->size = workload->align = (struct range){ENTRY_TYPE_BYTES, ENTRY_TYPE_BYTES};
        workload->size_step = 0;
    } else if (!workload->align.least) {
        workload->align = (struct range){alignof(max_align_t), alignof(max_align_t)};
    }
}

static struct workload reshape(struct workload workload, const struct workload *changes)
{
    workload.seed = changes->seed;
    workload.is_uniform |= changes->is_uniform;
    workload.is_aged |= changes->is_aged;
    if (changes->size.least)
        workload.size = changes->size;
    if (changes->align.least)
        workload.align = changes->align;
    if (changes->live)
        workload.live = changes->live;
    if (changes->threads)
        workload.threads = changes->threads;
    if (changes->entry && workload.entry)
        workload.entry = changes->entry;
    if (workload.entry)
        fit_to_entry(&workload);
    return workload;
}

/* The timed loops do not test for NULL: they write to it. This lets the fault recur, explained. */
static void explain_fault([[maybe_unused]] int signal, siginfo_t *fault,
                          [[maybe_unused]] void *context)
{
    static const char message[] = "an allocation probably failed: the fault is at NULL\n";
    if ((uintptr_t)fault->si_addr < ENTRY_LEAST_SIZE &&
        write(STDERR_FILENO, message, sizeof message - 1) < 0)
        _exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "WORKLOAD",
        .doc = "Print nanoseconds per operation for one workload. LD_PRELOAD picks the allocator.",
    };
    struct arguments arguments = {.changes.seed = 1, .milliseconds = 30};
    argp_err_exit_status = EXIT_USAGE;
    argp_parse(&parser, argc, argv, 0, nullptr, &arguments);

    struct sigaction on_fault = {.sa_sigaction = explain_fault,
                                 .sa_flags = (int)(SA_SIGINFO | SA_RESETHAND)};
    sigaction(SIGSEGV, &on_fault, nullptr);
    struct workload workload = reshape(*arguments.chosen, &arguments.changes);
    printf("%.4f ns per operation\n",
           harness_run(&workload, (double)arguments.milliseconds / 1000, arguments.rounds));
    return EXIT_SUCCESS;
}
