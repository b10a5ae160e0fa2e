/* Every synthetic workload. A row gives its group, name, description, pattern, entry point, sizes
 * and alignments in that order, and the rest by name. */
#include "measure/text.h"
#include "workloads/workload.h"

enum { KiB = 1 << 10, MiB = 1 << 20 };

/* Shapes that several rows share, so that a row and its baseline differ in one thing. */
#define NODES &pattern_churn, "aligned_alloc", {64, 64}, {64, 64}
#define SIMD &pattern_churn, "posix_memalign", {32, 3 * KiB}, {32, 128}
#define IO                                                                                         \
    &pattern_churn, "posix_memalign", {4 * KiB, 96 * KiB},                                         \
    {                                                                                              \
        4 * KiB, 4 * KiB                                                                           \
    }
#define SMALL &pattern_churn, "malloc", {8, 200}, {0}
#define MIXED &pattern_churn, "malloc", {16, 24 * KiB}, {0}
#define CALL(entry, align) &pattern_churn, entry, {8, 256}, {align, align}, .live = 256
#define TYPED &pattern_churn, "SNUG_NEW", {64, 64}, {64, 64}, .live = 256
#define ROUNDED(entry, align, step)                                                                \
    &pattern_churn, entry, {step, 4 * (step)}, {align, align}, .live = 256, .size_step = step
#define FRESH(least, most) &pattern_fresh, "aligned_alloc", {least, most}, {64, 64}, .live = 1 << 16
#define COLUMNS(entry, align, size, count)                                                         \
    &pattern_columns, entry, {size, size}, {align, align}, .live = count
/* Long enough for each thread to be preempted, which is what starts a lock convoy. */
#define CROWD(count) .threads = (count), .time_factor = 2 + (count) / 16

/* Bytes before a page's end: an aligned word, then one inside a line, across lines, across pages.
 */
enum { ALIGNED = 256, MISALIGNED = 255, SPLIT_LINE = 194, SPLIT_PAGE = 2 };

/* clang-format off */
const struct workload catalog[] = {
    {"aligned", "nodes", "64 B at 64", NODES, .live = 10000},
    {"aligned", "simd", "32 B to 3 KiB at 32 to 128", SIMD, .live = 4000},
    {"aligned", "over-aligned", "16 to 256 B at 128 to 2048",
     &pattern_churn, "posix_memalign", {16, 256}, {128, 2048}, .live = 4000},
    {"aligned", "io-buffers", "4 to 96 KiB at 4 KiB", IO, .live = 500},
    {"aligned", "slabs", "64 to 512 KiB at 64 KiB",
     &pattern_churn, "aligned_alloc", {64 * KiB, 512 * KiB}, {64 * KiB, 64 * KiB}, .live = 100,
     .size_step = 64 * KiB, .time_factor = 2},
    {"aligned", "tensors", "1 to 16 MiB at 64, every page written",
     &pattern_touch, "posix_memalign", {MiB, 16 * MiB}, {64, 64}, .live = 8, .time_factor = 4},
    {"aligned", "huge-aligned", "2 to 8 MiB at 2 MiB, every page written",
     &pattern_touch, "aligned_alloc", {MiB, 8 * MiB}, {2 * MiB, 2 * MiB}, .live = 8,
     .size_step = 2 * MiB, .time_factor = 4},
    {"aligned", "aligned-burst", "allocate 150,000 of 16 to 512 B at 64, then free all",
     &pattern_burst, "posix_memalign", {16, 512}, {64, 64}, .live = 150000},
    {"aligned", "aligned-pair", "simd on each of two threads", SIMD, .live = 4000, .threads = 2},
    {"aligned", "aligned-handoff", "32 to 512 B at 64 or 128, freed by another thread",
     &pattern_handoff, "posix_memalign", {32, 512}, {64, 128}, .live = 4096},

    {"plain", "small", "8 to 200 B", SMALL, .live = 10000},
    {"plain", "mixed", "16 B to 24 KiB", MIXED, .live = 4000},
    {"plain", "large", "32 KiB to 1 MiB",
     &pattern_churn, "malloc", {32 * KiB, MiB}, {0}, .live = 200, .time_factor = 3},
    {"plain", "million", "8 to 200 B, a million live", SMALL, .live = 1000000},
    {"plain", "burst", "allocate 300,000 of 8 to 200 B, then free all",
     &pattern_burst, "malloc", {8, 200}, {0}, .live = 300000},
    {"plain", "burst-shuffled", "allocate 100,000 of 8 to 1024 B, then free in random order",
     &pattern_burst, "malloc", {8, KiB}, {0}, .live = 100000, .is_shuffled = true},
    {"plain", "zeroed", "calloc of 16 B to 64 KiB",
     &pattern_churn, "calloc", {16, 64 * KiB}, {0}, .live = 1000},
    {"plain", "append", "realloc by 56 B at a time, up to 16 KiB",
     &pattern_append, "malloc", {128, 16 * KiB}, {0}, .live = 200},
    {"plain", "doubling", "realloc by doubling, up to 4 MiB",
     &pattern_double, "malloc", {KiB, 4 * MiB}, {0}, .live = 32, .time_factor = 2},
    {"plain", "turnover", "16 to 1024 B, by threads that come and go",
     &pattern_turnover, "malloc", {16, KiB}, {0}, .live = 2000, .threads = 2},
    {"plain", "handoff", "16 to 512 B, freed by another thread",
     &pattern_handoff, "malloc", {16, 512}, {0}, .live = 4096},
    {"plain", "handoff-large", "1 to 60 KB, freed by another thread",
     &pattern_handoff, "malloc", {1000, 60000}, {0}, .live = 1024},

    {"fresh", "fresh-20k", "20 KiB at 64", FRESH(20 * KiB, 20 * KiB)},
    {"fresh", "fresh-300k", "300 KiB at 64", FRESH(300 * KiB, 300 * KiB)},
    {"fresh", "fresh-8m", "8 MiB at 64", FRESH(8 * MiB, 8 * MiB)},
    {"fresh", "fresh-mixed", "20 KiB to 8 MiB at 64", FRESH(20 * KiB, 8 * MiB)},

    {"columns", "columns-16", "16 of 40,000 B", COLUMNS("malloc", 0, 40000, 16)},
    {"columns", "columns-32", "32 of 40,000 B", COLUMNS("malloc", 0, 40000, 32)},
    {"columns", "columns-1mb-16", "16 of 1,000,000 B", COLUMNS("malloc", 0, 1000000, 16)},
    {"columns", "columns-1mb-32", "32 of 1,000,000 B", COLUMNS("malloc", 0, 1000000, 32)},
    {"columns", "columns-pow2-16", "16 of 256 KiB", COLUMNS("malloc", 0, 256 * KiB, 16)},
    {"columns", "columns-pow2-32", "32 of 16 KiB", COLUMNS("malloc", 0, 16 * KiB, 32)},
    {"columns", "columns-aligned-16", "16 of 64 KiB at 64",
     COLUMNS("aligned_alloc", 64, 64 * KiB, 16)},
    {"columns", "columns-aligned-32", "32 of 200,000 B at 64",
     COLUMNS("aligned_alloc", 64, 200000, 32)},

    {"parity", "malloc-64", "64 to 256 B in steps of 64", ROUNDED("malloc", 0, 64)},
    {"parity", "aligned_alloc-64", "the same at 64", ROUNDED("aligned_alloc", 64, 64),
     .baseline = "malloc-64"},
    {"parity", "posix_memalign-64", "the same at 64", ROUNDED("posix_memalign", 64, 64),
     .baseline = "malloc-64"},
    {"parity", "malloc-4k", "4 to 16 KiB in steps of 4 KiB", ROUNDED("malloc", 0, 4 * KiB)},
    {"parity", "aligned_alloc-4k", "the same at 4 KiB", ROUNDED("aligned_alloc", 4 * KiB, 4 * KiB),
     .baseline = "malloc-4k"},
    {"parity", "posix_memalign-4k", "the same at 4 KiB", ROUNDED("posix_memalign", 4 * KiB, 4 * KiB),
     .baseline = "malloc-4k"},

    {"entry", "malloc", "8 to 256 B", CALL("malloc", 0)},
    {"entry", "calloc", "8 to 256 B", CALL("calloc", 0)},
    {"entry", "realloc", "to 8 to 256 B", CALL("realloc", 0)},
    {"entry", "malloc_usable_size", "after each malloc", CALL("malloc_usable_size", 0)},
    {"entry", "aligned_alloc", "8 to 256 B at 64", CALL("aligned_alloc", 64)},
    {"entry", "posix_memalign", "8 to 256 B at 64", CALL("posix_memalign", 64)},
    {"entry", "new", "with unsized delete", CALL("new", 0)},
    {"entry", "sized-delete", "new, with sized delete", CALL("sized-delete", 0)},
    {"entry", "aligned-new", "at 64, with sized delete", CALL("aligned-new", 64)},
    {"entry", "snug_malloc", "against malloc", CALL("snug_malloc", 0)},
    {"entry", "snug_aligned_alloc", "against aligned_alloc", CALL("snug_aligned_alloc", 64)},
    {"entry", "SNUG_NEW", "64 B at 64, against aligned_alloc", TYPED},

    {"static", "static-malloc", "8 to 256 B", CALL("malloc", 0), .is_linked = true},
    {"static", "static-aligned_alloc", "8 to 256 B at 64", CALL("aligned_alloc", 64),
     .is_linked = true},
    {"static", "static-sized-delete", "new, with sized delete", CALL("sized-delete", 0),
     .is_linked = true},
    {"static", "static-snug_malloc", "against malloc", CALL("snug_malloc", 0), .is_linked = true},
    {"static", "inline-SNUG_NEW", "64 B at 64, against aligned_alloc", TYPED, .is_linked = true},

    {"threads", "process-start", "start a process that allocates 64 blocks",
     .pattern = &pattern_process_start},
    {"threads", "thread-start", "start a thread that allocates 32 blocks",
     &pattern_thread_start, "malloc", {16, KiB}, {0}, .live = 32},
    {"threads", "mixed-8", "mixed on 8 threads", MIXED, .live = 1000, CROWD(8)},
    {"threads", "mixed-64", "mixed on 64 threads", MIXED, .live = 250, CROWD(64)},
    {"threads", "io-buffers-16", "io-buffers on 16 threads", IO, .live = 100, CROWD(16)},
    {"threads", "burst-32", "bursts of 10,000 on 32 threads",
     &pattern_burst, "malloc", {8, 200}, {0}, .live = 10000, CROWD(32)},
    {"threads", "handoff-16", "8 producers and 8 consumers",
     &pattern_handoff, "malloc", {16, 512}, {0}, .live = 4096, CROWD(8)},
    {"threads", "handoff-large-8", "1 to 60 KB, from 4 producers to 4 consumers",
     &pattern_handoff, "malloc", {1000, 60000}, {0}, .live = 1024, CROWD(4)},

    {"scaling", "small-x10", "small, with ten times the live set", SMALL, .live = 100000,
     .baseline = "small"},
    {"scaling", "simd-x10", "simd, with ten times the live set", SIMD, .live = 40000,
     .baseline = "simd"},
    {"scaling", "io-buffers-x10", "io-buffers, with ten times the live set", IO, .live = 5000,
     .baseline = "io-buffers"},
    {"scaling", "mixed-aged", "mixed, on an aged heap", MIXED, .live = 4000, .is_aged = true,
     .baseline = "mixed"},
    {"scaling", "io-buffers-aged", "io-buffers, on an aged heap", IO, .live = 500, .is_aged = true,
     .baseline = "io-buffers"},

#define ACCESS(group, name, what, kind, where) \
    {group, name, what, .pattern = &pattern_##kind, .offset = (where), .baseline = #kind}
    {"access", "load", "8-byte loads, aligned", .pattern = &pattern_load, .offset = ALIGNED},
    ACCESS("access", "load-misaligned", "within a cache line", load, MISALIGNED),
    ACCESS("access", "load-split-line", "across two lines", load, SPLIT_LINE),
    ACCESS("access", "load-split-page", "across two pages", load, SPLIT_PAGE),
    {"access", "chain", "loads that each wait for the last, aligned", .pattern = &pattern_chain,
     .offset = ALIGNED},
    ACCESS("access", "chain-misaligned", "within a cache line", chain, MISALIGNED),
    ACCESS("access", "chain-split-line", "across two lines", chain, SPLIT_LINE),
    ACCESS("access", "chain-split-page", "across two pages", chain, SPLIT_PAGE),
    {"access", "store", "8-byte stores, aligned", .pattern = &pattern_store, .offset = ALIGNED},
    ACCESS("access", "store-misaligned", "within a cache line", store, MISALIGNED),
    ACCESS("access", "store-split-line", "across two lines", store, SPLIT_LINE),
    ACCESS("access", "store-split-page", "across two pages", store, SPLIT_PAGE),
    {"access", "atomic", "4-byte atomic additions, aligned", .pattern = &pattern_atomic,
     .offset = ALIGNED},
    ACCESS("access", "atomic-misaligned", "within a cache line", atomic, MISALIGNED),
    ACCESS("split-atomics", "atomic-split-line", "across two lines", atomic, SPLIT_LINE),
    ACCESS("split-atomics", "atomic-split-page", "across two pages", atomic, SPLIT_PAGE),
    {"access", "natural", "read 1,000 padded structs", .pattern = &pattern_natural, .live = 1000},
    {"access", "packed", "the same, packed", .pattern = &pattern_packed, .live = 1000,
     .baseline = "natural"},
    {"access", "natural-large", "read 8 million padded structs", .pattern = &pattern_natural,
     .live = 8000000},
    {"access", "packed-large", "the same, packed", .pattern = &pattern_packed, .live = 8000000,
     .baseline = "natural-large"},
    {"access", "separate-lines", "two threads count, 128 B apart", .pattern = &pattern_counter,
     .threads = 2, .offset = 128},
    {"access", "false-sharing", "the same, in one cache line", .pattern = &pattern_counter,
     .threads = 2, .offset = 8, .baseline = "separate-lines"},
};
/* clang-format on */

const size_t catalog_count = COUNT_OF(catalog);
