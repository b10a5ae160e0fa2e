/* Writes this process's part of the table, and remembers which site each recorded block came from.
 * The heap calls it from any thread, possibly before main, with none of its locks held. Nothing
 * here allocates or changes errno. */
#ifndef SNUG_RECORDER_H
#define SNUG_RECORDER_H

#include "platform/lock.h"
#include "profile/table.h"

/* What the recorder must know of the heap. */
struct recorder_heap {
    size_t min_align;
    size_t (*good_size)(size_t align, size_t size); /* whatever `min_align` is */
    void (*measure)(struct profile_memory *memory); /* live, cached, fragmented and kept */
    bool (*can_measure)(void); /* false if this thread may hold one of its locks */
};

struct recorded_block {
    uint64_t address;
    uint32_t site;
    uint32_t weight; /* the blocks that it stands for */
    size_t asked, given;
};

/* Called once, before the first allocation. The calls below are made only if it returned true. */
bool recorder_start(struct profile_table *table, struct recorder_heap heap);

/* Fills in the block's site. `align` is what the caller named, or 0 if it named none. */
void recorder_add(struct recorded_block block, size_t align, const void *caller);

/* Call before the block's address can be reused. The weight is 0 if it was not recorded. */
struct recorded_block recorder_remove(const void *block);

/* Undoes a removal. `asked` may have changed. */
void recorder_restore(struct recorded_block block);

/* Counts a request in the histogram, if there is one. */
void recorder_count(size_t align, size_t asked, size_t given);

/* Notes where the process's memory is now. Adding and removing do so every now and then. */
void recorder_measure(void);
void recorder_measure_at_exit(void);

/* This process's record and its table; NULL if it has recorded nothing. It takes no lock. */
const struct profile_process *recorder_process(const struct profile_table **table);

/* Takes or releases the lock that keeps the records still. It comes before all of the heap's. */
void recorder_with_lock(void (*act)(struct lock *));

/* For the child of a fork. */
void recorder_leave_parent(void);

#endif
