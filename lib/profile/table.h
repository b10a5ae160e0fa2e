/* The table behind every profile and report: a header, and then records that are only ever added.
 *
 * Each record is written by one process, and read by others while it runs or once it is dead, so
 * nothing needs the program's help and nothing is lost if it is killed. Records name each other by
 * offset, 0 being none, and the layout is the same at both word sizes. A reader trusts none of it.
 *
 * A shared table is a System V segment that is already marked for removal. Unlike a file it cannot
 * be left behind, and unlike a descriptor it survives a daemon's closing everything. Its number is
 * in /proc/PID/maps, and its mode admits only its owner. */
#ifndef SNUG_PROFILE_TABLE_H
#define SNUG_PROFILE_TABLE_H

#include "profile/histogram.h"
#include "profile/map.h"

/* SNUG_PROFILE=table:SEGMENT joins the table of a command that watches a tree of processes. */
#define PROFILE_JOIN_PREFIX "table:"
#define PROFILE_MAGIC UINT64_C(0x0266727067756e73) /* the top byte is the version */

enum {
    PROFILE_DEFAULT_INTERVAL = 1 << 20,
    PROFILE_LARGEST_INTERVAL = 1 << 30,
    PROFILE_MOST_FRAMES = 64,
    PROFILE_LONGEST_BUILD_ID = 32,
    PROFILE_DEFAULT_ALIGN = 16,
};

struct profile_options {
    uint32_t interval;  /* the bytes allocated for each sample; 1 records every block */
    bool has_stacks;    /* without them, a process has one site for each alignment */
    bool has_histogram; /* needs an interval of 1 */
    bool is_for_tree;   /* else only the newest process counts, and a child has its own table */
};

struct profile_table {
    alignas(8) uint64_t magic;
    uint32_t bytes;
    uint32_t interval;
    uint8_t has_stacks, has_histogram, is_for_tree;
    _Atomic uint8_t has_overflowed; /* some stacks were shortened, or blocks left out */
    _Atomic uint32_t used;
    _Atomic uint32_t newest_process;
    _Atomic uint32_t process_count; /* those that found no room included */
};

/* What a set of blocks takes. `bytes` is what was asked for plus the two wastes. */
enum profile_figure {
    FIGURE_BLOCKS,
    FIGURE_BYTES,
    FIGURE_ALIGNMENT_WASTE,
    FIGURE_ROUNDING_WASTE,
    FIGURE_HALVING_SAVES, /* the part of the alignment waste that half the alignment would spare */
    FIGURE_COUNT,
};

struct profile_figures {
    alignas(8) uint64_t of[FIGURE_COUNT];
};

/* Where a process's memory was at one moment. All zero until it has been measured. */
struct profile_memory {
    alignas(8) uint64_t resident, live, cached, fragmented, kept;
    alignas(8) uint64_t profiler; /* the table and its indexes */
    alignas(8) uint64_t estimate; /* of `live`, from the samples */
    uint32_t milliseconds;        /* on the system's monotonic clock; wraps */
};

struct profile_process {
    alignas(8) _Atomic uint64_t live, peak;
    alignas(8) _Atomic uint64_t peaks; /* how many times `peak` has risen */
    alignas(8) _Atomic uint64_t samples;
    alignas(8) _Atomic uint64_t index_bytes; /* private memory that recording takes */
    struct profile_memory latest, near_peak;
    uint32_t older;
    _Atomic uint32_t newest_site;
    uint32_t pid;
    uint32_t min_align;
    char name[104];
};

/* A loaded file. */
struct profile_module {
    uint32_t shape; /* stands in for a build ID: profile_add_to_shape of each segment, from 0 */
    uint8_t build_id_bytes;
    uint8_t build_id[PROFILE_LONGEST_BUILD_ID];
    char path[];
};

/* A change to a program's code nearly always moves or resizes one of its segments. */
static inline uint32_t profile_add_to_shape(uint32_t shape, uint64_t address, uint64_t bytes)
{
    return (uint32_t)profile_hash(profile_hash(shape, address), bytes);
}

/* `address` is inside a call instruction, as the module's file numbers it. */
struct profile_frame {
    uint32_t module, address;
};

/* The blocks of one stack and one alignment. Copying every site at each new peak would take too
 * long, so a site saves its figures when it first changes after one. */
struct profile_site {
    struct profile_figures allocated, live, saved;
    alignas(8) uint64_t saved_for; /* the process's `peaks` at the time */
    alignas(8) uint64_t align;     /* as the caller named it, or 0 */
    uint32_t older;
    uint32_t depth;
    struct profile_frame frames[]; /* innermost first */
};

/* Both return NULL with errno set. `*segment` is what another process attaches by; with NULL for
 * `segment`, the table is private. */
struct profile_table *profile_table_create(struct profile_options options, int *segment);
struct profile_table *profile_table_attach(int segment, bool is_writable);

void profile_table_detach(struct profile_table *table, bool is_private);

/* Whether `bytes` of memory hold a table that the calls below can read. */
bool profile_table_is_valid(const struct profile_table *table, size_t bytes);

/* The offset of a new, zeroed record, or 0 if the table is full. */
uint32_t profile_table_append(struct profile_table *table, size_t bytes);

/* NULL unless that many bytes lie in the table at that offset. */
void *profile_table_at(const struct profile_table *table, uint32_t offset, size_t bytes);

/* NULL if the table has none. */
struct histogram *profile_table_histogram(const struct profile_table *table);

/* Newest first. Start with NULL; each ends with NULL. */
const struct profile_process *profile_next_process(const struct profile_table *table,
                                                   const struct profile_process *process);
struct profile_site *profile_next_site(const struct profile_table *table,
                                       const struct profile_process *process,
                                       const struct profile_site *site);

/* The process with the highest peak, or NULL. */
const struct profile_process *profile_largest_process(const struct profile_table *table);

/* NULL for code that no file holds. */
const struct profile_module *profile_module_of(const struct profile_table *table,
                                               struct profile_frame frame);

/* The site's blocks when the process's live bytes were highest. */
const struct profile_figures *profile_site_peak(const struct profile_process *process,
                                                const struct profile_site *site);

/* Adds `times` as much, which may be negative. */
void profile_figures_add(struct profile_figures *sum, const struct profile_figures *part,
                         int64_t times);

#endif
