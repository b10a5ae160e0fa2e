/* snug-probe measures whichever allocator it is started on, through the standard interface.
 *
 *   snug-probe identify                     the allocator's family and version, if it tells
 *   snug-probe footprint ALIGN SIZE TOTAL   resident, then usable, bytes per block
 *   snug-probe time ALIGN SIZE              nanoseconds to free, allocate and write a block */
#include "config.h"
#include "measure/probe/churn.h"
#include "measure/probe/memory.h"
#include "measure/probe/stopwatch.h"
#include "measure/quantity.h"

#include <err.h>
#include <malloc.h>
#include <snug/align.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_BLOCK = 16, MOST_LIVE = 1024, LIVE_BYTES = 16 << 20 };
constexpr int STEPS_PER_READING = 256;
static const double warm_up_seconds = 0.003, timed_seconds = 0.01;

/* Each is null unless its allocator is loaded. */
[[gnu::weak]] size_t snug_size(const void *block);
[[gnu::weak]] int mallctl(const char *name, void *old, size_t *size, void *, size_t);
[[gnu::weak]] const char *tc_version(int *major, int *minor, const char **patch);
[[gnu::weak]] int mi_version(void);

static void identify(void)
{
    const char *version;
    size_t size = sizeof version;
    if (snug_size) {
        puts(PACKAGE_STRING);
    } else if (mallctl && !mallctl("version", &version, &size, nullptr, 0)) {
        printf("jemalloc %.*s\n", (int)strcspn(version, "-"), version);
    } else if (tc_version) {
        puts(tc_version(nullptr, nullptr, nullptr));
    } else if (mi_version) {
        /* 209 is 2.0.9. Later releases use two digits for each part. */
        int number = mi_version(), base = number < 1000 ? 10 : 100;
        printf("mimalloc %d.%d\n", number / base / base, number / base % base);
    }
}

static inline void *allocate(struct request request)
{
    void *block;
    if (posix_memalign(&block, request.align, request.size))
        errx(EXIT_FAILURE, "out of memory");
    if (!snug_pointer_is_aligned(request.align, block))
        errx(EXIT_FAILURE, "got a misaligned block");
    return block;
}

static size_t blocks_in(size_t total, struct request request)
{
    size_t granule = request.align > LEAST_BLOCK ? request.align : LEAST_BLOCK;
    size_t count = total / SNUG_ALIGN_UP(granule, request.size);
    return count ? count : 1;
}

/* smaps_rollup walks the page tables; the cheaper counters in statm lag behind. */
static double resident_bytes(void)
{
    return memory_bytes("/proc/self/smaps_rollup", "\nAnonymous:");
}

static void measure_footprint(struct request request, size_t total)
{
    size_t count = blocks_in(total, request);
    double before = resident_bytes(), usable = 0;
    for (size_t i = 0; i < count; i++) {
        void *block = allocate(request);
        churn_touch(block, 0, request.size);
        usable += (double)malloc_usable_size(block);
    }
    double resident = resident_bytes() - before;
    printf("%.3f\n%.3f\n", resident / (double)count, usable / (double)count);
}

static inline void *replace(void *old, struct request request)
{
    free(old);
    char *block = allocate(request);
    *block = 1;
    return block;
}

static double seconds_per_step(struct churn *churn, double seconds)
{
    double start = stopwatch_now(), elapsed, steps = 0;
    do {
        churn_steps(churn, STEPS_PER_READING, replace);
        steps += STEPS_PER_READING;
        elapsed = stopwatch_now() - start;
    } while (elapsed < seconds);
    return elapsed / steps;
}

static void measure_time(struct request request)
{
    static void *blocks[MOST_LIVE];
    static struct churn churn = {.blocks = blocks};
    size_t live = blocks_in(LIVE_BYTES, request);
    churn.live = live < MOST_LIVE ? (uint32_t)live : MOST_LIVE;
    for (size_t i = 0; i < CHURN_REQUESTS; i++)
        churn.requests[i] = request;
    for (size_t i = 0; i < churn.live; i++)
        blocks[i] = replace(nullptr, request);
    seconds_per_step(&churn, warm_up_seconds);
    printf("%.3f\n", 1e9 * seconds_per_step(&churn, timed_seconds));
}

static struct request parse_request(const char *align_text, const char *size_text)
{
    size_t align = quantity_parse("ALIGN", align_text, QUANTITY_ALIGNMENT);
    return (struct request){
        .size = (uint32_t)quantity_parse("SIZE", size_text, QUANTITY_SIZE),
        .align = (uint32_t)(align < sizeof(void *) ? sizeof(void *) : align),
    };
}

int main(int argc, char **argv)
{
    if (argc == 2 && !strcmp(argv[1], "identify"))
        identify();
    else if (argc == 5 && !strcmp(argv[1], "footprint"))
        measure_footprint(parse_request(argv[2], argv[3]),
                          quantity_parse("TOTAL", argv[4], QUANTITY_SIZE));
    else if (argc == 4 && !strcmp(argv[1], "time"))
        measure_time(parse_request(argv[2], argv[3]));
    else
        errx(EXIT_USAGE, "expected identify, footprint ALIGN SIZE TOTAL, or time ALIGN SIZE");
    return EXIT_SUCCESS;
}
