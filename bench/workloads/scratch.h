#ifndef SNUG_WORKLOAD_SCRATCH_H
#define SNUG_WORKLOAD_SCRATCH_H

#include <err.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Zeroed, resident, page-aligned memory that owes nothing to the allocator under test. */
static inline void *scratch_map(size_t size)
{
    void *memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (memory == MAP_FAILED)
        err(EXIT_FAILURE, "mmap");
    return memory;
}

/* A virtual machine's host may take back the pages that its guest leaves free. Whoever touches them
 * next pays some fifty times the usual cost, and spares those who come after. So before a cold run,
 * a child process touches `size` bytes and frees them, and every allocator starts alike. */
static inline void scratch_warm_host(size_t size)
{
    pid_t child = fork();
    if (child == 0) {
        char *memory =
            mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        madvise(memory, size, MADV_HUGEPAGE);
        for (size_t at = 0; memory != MAP_FAILED && at < size; at += (size_t)getpagesize())
            ((volatile char *)memory)[at] = 1;
        _exit(EXIT_SUCCESS);
    }
    if (child < 0 || waitpid(child, nullptr, 0) < 0)
        err(EXIT_FAILURE, "fork");
}

#endif
