/* A workload is a pattern of calls and the numbers that shape it. */
#ifndef SNUG_WORKLOAD_H
#define SNUG_WORKLOAD_H

#include <stddef.h>
#include <stdint.h>

struct workload;

/* Each thread starts its own state, runs as many rounds as it is told, then finishes. */
struct pattern {
    void *(*start)(const struct workload *workload, unsigned thread);
    uint64_t (*round)(void *state); /* returns the operations done; takes well under 0.1 s */
    void (*finish)(void *state);    /* may be NULL */
    bool is_cold;                   /* its first round is timed, and is its last */
};

extern const struct pattern pattern_churn, pattern_touch, pattern_turnover, pattern_burst,
    pattern_handoff, pattern_append, pattern_double, pattern_thread_start, pattern_process_start,
    pattern_load, pattern_chain, pattern_store, pattern_atomic, pattern_natural, pattern_packed,
    pattern_counter, pattern_fresh, pattern_columns;

struct range {
    uint32_t least, most;
};

struct workload {
    const char *group, *name, *description;
    const struct pattern *pattern;
    const char *entry;
    struct range size;    /* drawn evenly over its logarithm */
    struct range align;   /* likewise; 0 for the plain entry points */
    uint32_t live;        /* blocks that each thread holds */
    uint32_t threads;     /* 0 means 1 */
    uint32_t size_step;   /* if set, sizes are rounded up to it */
    uint32_t offset;      /* for access costs: where the data lies, in bytes */
    uint32_t time_factor; /* 0 means 1; more for workloads whose operations are slow */
    bool is_uniform;      /* sizes are drawn evenly over the range itself */
    bool is_shuffled;     /* a burst is freed in random order */
    bool is_aged;         /* other work has used the heap first */
    bool is_linked;       /* snug runs it from the static library */
    const char *baseline; /* the workload to which this one is worth comparing */
    uint64_t seed;
};

extern const struct workload catalog[];
extern const size_t catalog_count;

#endif
