/* random SEED runs the workload that the seed draws, once and from a cold start, on whichever
 * allocator the process has. It prints a figure on each line, and then what it drew. */
#include "measure/probe/memory.h"
#include "measure/probe/stopwatch.h"
#include "measure/quantity.h"
#include "workloads/random/crew.h"
#include "workloads/scratch.h"

#include <malloc.h>
#include <stdio.h>

enum { SPARE_BYTES = 256 << 20 };

static double mebibytes(const char *field, size_t own_bytes)
{
    return (memory_bytes("/proc/self/status", field) - (double)own_bytes) / (1 << 20);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(EXIT_USAGE, "expected a seed; LD_PRELOAD picks the allocator");
    static struct plan plan;
    plan_draw(&plan, (uint32_t)quantity_parse("SEED", argv[1], QUANTITY_RANGE(0, UINT32_MAX)));
    scratch_warm_host(2 * (size_t)plan.live_bytes + SPARE_BYTES);
    size_t own_bytes = crew_prepare(&plan);

    double started = stopwatch_processor();
    crew_run();
    double seconds = stopwatch_processor() - started;
    malloc_trim(0);
    double trimmed = mebibytes("\nVmRSS:", own_bytes), peak = mebibytes("\nVmHWM:", own_bytes),
           addresses = mebibytes("\nVmPeak:", own_bytes);
    crew_finish();

    char description[PLAN_DESCRIPTION_BYTES];
    plan_describe(&plan, description);
    printf("%.5f s of processor time\n"
           "%.2f MiB resident at the peak\n"
           "%.2f MiB resident after a trim\n"
           "%.2f MiB of address space at the peak\n"
           "%s\n",
           seconds, peak, trimmed, addresses, description);
    return EXIT_SUCCESS;
}
