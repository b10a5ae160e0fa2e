/* Times the engine on seeded random records of growing length, and shows how often the reorderer
 * proves its result. Over half of the records have bit-fields, which makes them hard. */
#include "layout/sampler.h"
#include <time.h>

constexpr int RECORDS = 1000;

static double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void measure(const snug_target *target, size_t max_members)
{
    struct sampler sampler = {.target = target, .seed = 1, .max_members = max_members};
    sampler_start(&sampler);
    const snug_type *records[RECORDS];
    for (size_t i = 0; i < RECORDS; i++)
        records[i] = sampler_next(&sampler);

    snug_layout layout;
    snug_place places[SAMPLER_MAX_MEMBERS];
    double start = microseconds();
    for (size_t i = 0; i < RECORDS; i++)
        snug_layout_of(target, records[i], &layout, places, nullptr);
    double laying_out = microseconds() - start;

    double total = 0;
    double worst = 0;
    size_t proven = 0;
    size_t shrunk = 0;
    size_t moved = 0;
    for (size_t i = 0; i < RECORDS; i++) {
        snug_reordering best;
        size_t order[SAMPLER_MAX_MEMBERS];
        start = microseconds();
        snug_reorder(target, records[i], nullptr, &best, order, nullptr);
        double taken = microseconds() - start;
        total += taken;
        worst = taken > worst ? taken : worst;
        proven += best.proven;
        shrunk += best.moved > 0;
        moved += best.moved;
    }
    printf("%-24s %7zu %9.2f %10.0f %9.0f %7.1f%% %6.1f\n", target->name, max_members,
           laying_out / RECORDS, total / RECORDS, worst, 100.0 * (double)proven / RECORDS,
           (double)moved / (double)shrunk);
    sampler_finish(&sampler);
}

int main(void)
{
    puts("target                   members layout us reorder us  worst us   proven  moves");
    const char *names[] = {"x86_64-linux-gnu", "x86_64-pc-windows-msvc"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        for (size_t max_members = 8; max_members <= SAMPLER_MAX_MEMBERS; max_members *= 2)
            measure(snug_target_find(names[i]), max_members);
    return 0;
}
