#ifndef SNUG_WORKLOAD_SCRATCH_H
#define SNUG_WORKLOAD_SCRATCH_H

#include <err.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Zeroed, resident, page-aligned memory that owes nothing to the allocator under test. */
static inline void *scratch_map(size_t size)
{
    void *memory =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (memory == MAP_FAILED)
        err(EXIT_FAILURE, "mmap");
    return memory;
}

#endif
