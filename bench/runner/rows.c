#include "runner/rows.h"

#include "measure/artifact.h"
#include "measure/probe/random.h"
#include "measure/text.h"
#include "workloads/random/plan.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TIMEOUT_SECONDS = 60 };
constexpr int GRID_LEAST_SIZE = 16;
constexpr int GRID_DOUBLINGS = 15;
constexpr int GRID_LEAST_ALIGN = 16;
constexpr int GRID_ALIGNMENTS = 9;

static const char *const *workload_argv(const struct settings *settings, const char *program,
                                        const char *name)
{
    size_t extras = 0;
    while (settings->workload_options[extras])
        extras++;
    const char *start[] = {program, name, text_format("--seed=%zu", settings->seed),
                           text_format("--time=%zu", settings->milliseconds)};
    const char **argv = must_have(calloc(COUNT_OF(start) + extras + 1, sizeof *argv));
    memcpy(argv, start, sizeof start);
    memcpy(argv + COUNT_OF(start), settings->workload_options, extras * sizeof *argv);
    return argv;
}

void rows_add_workloads(struct suite *suite)
{
    const char *program = artifact_require(ARTIFACT_WORKLOAD),
               *linked = artifact_require(ARTIFACT_STATIC);
    const char *argv[] = {program, "--list", nullptr};
    struct outcome listing = trial_run(&(struct trial){.argv = argv}, nullptr);
    if (listing.failure)
        errx(EXIT_FAILURE, "%s --list: %s", program, listing.failure);

    for (char *rest = listing.output; *rest;) {
        struct row row = {.group = group_find(strsep(&rest, "\t"))};
        row.name = strsep(&rest, "\t");
        const char *baseline = strsep(&rest, "\t");
        row.baseline = *baseline ? baseline : nullptr;
        row.trial = (struct trial){
            .argv = workload_argv(&suite->settings, program, row.name),
            .linked_path = strcmp(strsep(&rest, "\t"), "static") ? nullptr : linked,
            .timeout = TIMEOUT_SECONDS + (unsigned)suite->settings.milliseconds / 100,
        };
        row.description = strsep(&rest, "\n");
        suite_add(suite, row);
    }
}

void rows_add_random(struct suite *suite)
{
    const char *program = artifact_require(ARTIFACT_RANDOM);
    for (size_t seed = suite->settings.first_seed; seed <= suite->settings.last_seed; seed++) {
        struct plan plan;
        char description[PLAN_DESCRIPTION_BYTES];
        plan_draw(&plan, (uint32_t)seed);
        plan_describe(&plan, description);
        const char **argv = must_have(calloc(3, sizeof *argv));
        argv[0] = program;
        argv[1] = text_format("%zu", seed);
        suite_add(suite, (struct row){
                             .group = group_find("random"),
                             .name = text_format("seed-%zu", seed),
                             .description = text_format("%s", description),
                             .trial = {.argv = argv, .timeout = TIMEOUT_SECONDS},
                         });
    }
}

#define INPUT(name) PROGRAM_INPUTS "/" name

/* Full paths, because a version manager's wrapper on PATH would be timed too. The one
 * program with a relative path is built with the suite. */
static const struct program {
    const char *name, *package, *description, *argv[12];
    bool is_optional; /* it has a row only where its package is installed */
} programs[] = {
    {"python",
     "python3",
     "build, index and serialise records",
     {"/usr/bin/python3", INPUT("records.py")}},
    {"perl", "perl", "count words and invert an index", {"/usr/bin/perl", INPUT("words.pl")}},
    {"lua", "lua5.4", "grow and drop trees and strings", {"/usr/bin/lua5.4", INPUT("trees.lua")}},
    {"sqlite3",
     "sqlite3",
     "insert, index, join and sort in memory",
     {"/usr/bin/sqlite3", "-bail", "-init", (INPUT("orders.sql")), ":memory:"}},
    {"jq", "jq", "generate, group and re-parse JSON", {"/usr/bin/jq", "-nf", INPUT("events.jq")}},
    {"g++",
     "g++",
     "compile standard containers",
     {"/usr/bin/g++", "-O1", "-S", "-o-", (INPUT("containers.cpp"))}},
    {"redis",
     "redis-server",
     "serve pipelined writes on a private socket",
     {"/bin/sh", INPUT("redis.sh")}},
    {"ffmpeg",
     "ffmpeg",
     "resample audio in frames of 64 samples: 3 million blocks at 64",
     {"/usr/bin/ffmpeg", "-nostdin", "-v", "error", "-f", "lavfi", "-i",
      "sine=duration=260:samples_per_frame=64,aresample=48000", "-f", "md5", "-"}},
    {"fftw", "libfftw3-bin", "plan 700 transforms: blocks at 32", {"/bin/sh", INPUT("plans.sh")}},
    {"eigen", "libeigen3-dev", "slide a std::map of 4x4 matrices: nodes at 64", {"bench/poses"}},
    {"torch",
     "python3-torch",
     "elementwise layers: tensors of 8 KiB to 8 MiB at 64",
     {"/usr/bin/python3", INPUT("tensors.py")},
     .is_optional = true},
};

static const char *package_version(const char *package)
{
    const char *argv[] = {"/usr/bin/dpkg-query", "--show", "--showformat=${Version}", package,
                          nullptr};
    struct outcome outcome = trial_run(&(struct trial){.argv = argv}, nullptr);
    const char *version = outcome.failure ? nullptr : text_printable(outcome.output);
    outcome_clear(&outcome);
    return version;
}

void rows_add_programs(struct suite *suite)
{
    char *seed = text_format("%zu", suite->settings.seed);
    setenv("SEED", seed, 1);
    setenv("PYTHONHASHSEED", seed, 1);
    setenv("PERL_HASH_SEED", seed, 1);
    setenv("PYTHONMALLOC", "malloc", 1);
    free(seed);

    for (const struct program *program = programs; program < programs + COUNT_OF(programs);
         program++) {
        const char *version = package_version(program->package);
        if (program->is_optional && !(version && *version))
            continue;
        suite_add(suite,
                  (struct row){
                      .group = group_find("programs"),
                      .name = program->name,
                      .description = program->description,
                      .version = version,
                      .trial = {.argv = program->argv,
                                .path = *program->argv[0] == '/' ? nullptr
                                                                 : artifact_find(ARTIFACT_POSES),
                                .output = TRIAL_CHECKED,
                                .timeout = TIMEOUT_SECONDS},
                  });
    }
}

/* Alignments stop at 4 KiB: above that, pages of the rounded size would go unwritten, and their
 * absence would hide real waste in the mean. */
void rows_add_grid(struct suite *suite)
{
    unsigned cells = (unsigned)suite->settings.grid_cells;
    uint64_t random = random_seed(suite->settings.seed, 0);
    for (unsigned cell = 0; cell < cells; cell++) {
        double doublings = GRID_DOUBLINGS * random_stratum(&random, cell, cells);
        struct block block = {
            .align = (size_t)GRID_LEAST_ALIGN << random_below(&random, GRID_ALIGNMENTS),
            .size = (size_t)(GRID_LEAST_SIZE * exp2(doublings)),
        };
        suite_add(suite, (struct row){
                             .group = group_find("footprint"),
                             .name = text_format("%zu@%zu", block.size, block.align),
                             .description = block_label(block),
                             .block = block,
                         });
    }
}
