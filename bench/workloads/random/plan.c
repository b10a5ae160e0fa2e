#include "workloads/random/plan.h"

#include "measure/probe/random.h"

#include <err.h>
#include <math.h>
#include <snug/align.h>
#include <stdio.h>
#include <stdlib.h>

constexpr int KiB = 1 << 10;
constexpr int MiB = 1 << 20;
constexpr int MOST_SIZE = 16 * MiB;
constexpr int MOST_WIDTH = 64;
constexpr int MOST_SHIFT = 16;
constexpr int LEAST_LIVE = 2 * MiB;
constexpr int MOST_LIVE = 400 * MiB;
constexpr int MOST_BLOCKS = 1 << 20;
constexpr int LEAST_ALIGN = 32;
constexpr int ALIGNMENTS = 8;
constexpr int MOST_TRIMS = 16;
constexpr int PHASE_NANOSECONDS = 30000000;

static bool one_in(uint64_t *random, uint32_t count)
{
    return !random_below(random, count);
}

/* Evenly over the logarithm. */
static double between(uint64_t *random, double least, double most)
{
    return least * pow(most / least, random_stratum(random, 0, 1));
}

static void draw_sizes(struct plan *plan, uint64_t *random)
{
    double width = one_in(random, 5) ? 1 : between(random, 1, MOST_WIDTH);
    double base = between(random, PLAN_LEAST_SIZE, MOST_SIZE / width);
    bool is_power_of_two = one_in(random, 8);
    plan->is_shifting = one_in(random, 2);

    for (struct phase *phase = plan->phases; phase < plan->phases + PLAN_PHASES; phase++) {
        double least = base;
        if (plan->is_shifting)
            least = between(random, fmax(base / MOST_SHIFT, PLAN_LEAST_SIZE),
                            fmin(base * MOST_SHIFT, MOST_SIZE / width));
        for (unsigned i = 0; i < PLAN_SIZES; i++) {
            double size = least * pow(width, (i + 0.5) / PLAN_SIZES);
            phase->sizes[i] = (uint32_t)(is_power_of_two ? exp2(round(log2(size))) : size);
        }
    }
}

static double mean_size(const struct phase *phase, uint32_t align)
{
    double sum = 0;
    for (unsigned i = 0; i < PLAN_SIZES; i++)
        sum += SNUG_ALIGN_UP(align ? align : 1, phase->sizes[i]);
    return sum / PLAN_SIZES;
}

/* Roughly what replacing one block takes on a fast allocator. It only sets how much work is done,
 * which is then the same for all. */
static double step_nanoseconds(const struct plan *plan, double size, double blocks)
{
    static const double written[WRITE_COUNT] = {0, 0.25, 0.03, 1}, bytes_per_nanosecond = 25;
    double moved =
        written[plan->writing] + (plan->call == CALL_CALLOC) + (plan->call == CALL_REALLOC);
    double calls = plan->call == CALL_REALLOC ? 1 + PLAN_DOUBLINGS : 1;
    double cache_misses = fmin(blocks / 2000, 40);
    return calls * (10 + sqrt(size) / 4) + cache_misses + moved * size / bytes_per_nanosecond;
}

/* Every set holds a block at least, so the largest sizes raise the live bytes and limit the
 * threads. The smallest lower the live bytes, to keep a run short. */
static void draw_amounts(struct plan *plan, uint64_t *random)
{
    double live = between(random, LEAST_LIVE, MOST_LIVE);
    double threads = one_in(random, 3) ? 1 : floor(between(random, 2, PLAN_MOST_THREADS + 1));
    for (struct phase *phase = plan->phases; phase < plan->phases + PLAN_PHASES; phase++)
        threads = fmin(threads, floor(MOST_LIVE / mean_size(phase, plan->align)) - 1);
    plan->threads = (uint32_t)threads;
    plan->sets = plan->threads + (one_in(random, 2) && plan->threads > 1);

    for (struct phase *phase = plan->phases; phase < plan->phases + PLAN_PHASES; phase++) {
        double size = mean_size(phase, plan->align);
        phase->blocks = (uint32_t)fmax(fmin(live / size, MOST_BLOCKS) / plan->sets, 1);
        double blocks = (double)phase->blocks * plan->sets;
        double steps = PHASE_NANOSECONDS / step_nanoseconds(plan, mean_size(phase, 0), blocks);
        phase->passes = (uint32_t)fmax(round(steps / threads / phase->blocks), 1);
        plan->live_bytes = (uint32_t)fmax(plan->live_bytes, blocks * size);
    }
}

void plan_draw(struct plan *plan, uint32_t seed)
{
    static const uint32_t survivors[] = {0, 2000, 50};
    uint64_t random = random_seed(seed, 0);
    *plan = (struct plan){.seed = seed};
    plan->call = (enum call)random_below(&random, CALL_COUNT);
    plan->writing = (enum writing)random_below(&random, WRITE_COUNT);
    plan->order = (enum order)random_below(&random, ORDER_COUNT);
    plan->survivor_one_in = survivors[random_below(&random, sizeof survivors / sizeof *survivors)];
    if (plan->call == CALL_ALIGNED)
        plan->align = (uint32_t)LEAST_ALIGN << random_below(&random, ALIGNMENTS);
    if (one_in(&random, 5))
        plan->trims = (uint32_t)between(&random, 1, MOST_TRIMS + 1);
    draw_sizes(plan, &random);
    draw_amounts(plan, &random);
}

static void print_size(FILE *stream, const char *before, double bytes)
{
    if (bytes < 1000)
        fprintf(stream, "%s%.0f B", before, bytes);
    else if (bytes < 1000 * KiB)
        fprintf(stream, "%s%.3g KiB", before, bytes / KiB);
    else
        fprintf(stream, "%s%.3g MiB", before, bytes / MiB);
}

void plan_describe(const struct plan *plan, char text[PLAN_DESCRIPTION_BYTES])
{
    static const char *const calls[] = {"malloc", "calloc", "posix_memalign", "realloc"};
    static const char *const writings[] = {"head", "quarter", "each page", "all"};
    static const char *const orders[] = {"random", "queue", "burst", "scattered burst"};
    double least = MOST_SIZE, most = 0;
    for (const struct phase *phase = plan->phases; phase < plan->phases + PLAN_PHASES; phase++) {
        least = fmin(least, phase->sizes[0]);
        most = fmax(most, phase->sizes[PLAN_SIZES - 1]);
    }

    FILE *stream = fmemopen(text, PLAN_DESCRIPTION_BYTES, "w");
    if (!stream)
        err(EXIT_FAILURE, "fmemopen");
    fputs(calls[plan->call], stream);
    print_size(stream, " ", least);
    if (most > least)
        print_size(stream, " to ", most);
    if (plan->align)
        fprintf(stream, " at %u", plan->align);
    print_size(stream, plan->is_shifting ? " shifting, " : ", ", plan->live_bytes);
    fprintf(stream, " live, %s written, %s", writings[plan->writing], orders[plan->order]);
    if (plan->survivor_one_in)
        fprintf(stream, ", 1 in %u survives", plan->survivor_one_in);
    if (plan->threads > 1)
        fprintf(stream, ", %u threads%s", plan->threads,
                plan->sets > plan->threads ? " sharing" : "");
    if (plan->trims)
        fprintf(stream, ", %u trims", PLAN_PHASES * plan->trims);
    fclose(stream);
}
