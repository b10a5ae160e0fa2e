#include "workloads/entry.h"

#include "measure/text.h"

#include <err.h>
#include <malloc.h>
#include <snug/heap.h>
#include <stdlib.h>
#include <string.h>

/* The shared build finds these in a preloaded snug, and elsewhere they are null. */
#ifdef SNUG_INLINE
#define HAS_SNUG true
#else
#pragma weak snug_malloc
#pragma weak snug_aligned_alloc
#pragma weak snug_free
#define HAS_SNUG (snug_free != nullptr)
#endif

struct node {
    alignas(ENTRY_TYPE_BYTES) char bytes[ENTRY_TYPE_BYTES];
};

static inline void *memalign_or_null(struct request request)
{
    void *block;
    return posix_memalign(&block, request.align, request.size) ? nullptr : block;
}

static inline void *malloc_and_measure(struct request request)
{
    void *block = malloc(request.size);
    if (malloc_usable_size(block) < request.size)
        errx(EXIT_FAILURE, "got a block that is too small");
    return block;
}

ENTRY_FUNCTIONS(plain, malloc(request.size), free(block))
ENTRY_FUNCTIONS(zeroed, calloc(1, request.size), free(block))
ENTRY_FUNCTIONS(measured, malloc_and_measure(request), free(block))
ENTRY_FUNCTIONS(aligned, aligned_alloc(request.align, request.size), free(block))
ENTRY_FUNCTIONS(posix, memalign_or_null(request), free(block))
ENTRY_FUNCTIONS(named, snug_malloc(request.size), snug_free(block))
ENTRY_FUNCTIONS(named_aligned, snug_aligned_alloc(request.align, request.size), snug_free(block))
ENTRY_FUNCTIONS(typed, SNUG_NEW(struct node), SNUG_DELETE((struct node *)block))
ENTRY_FUNCTIONS(node, aligned_alloc(alignof(struct node), sizeof(struct node)), free(block))

static inline void *resize(void *block, struct request request)
{
    return entry_stamp(realloc(block, request.size), request);
}

static void resize_churn(struct churn *churn, unsigned steps)
{
    churn_steps(churn, steps, resize);
}

/* Replacement with the allocator taken out, which shows what the loop itself costs. */
static void idle_churn(struct churn *churn, unsigned steps)
{
    churn_steps(churn, steps, entry_stamp);
}

static const struct entry standard_entries[] = {
    {"none", ENTRY_PLAIN, plain_allocate, plain_release, idle_churn},
    ENTRY("malloc", PLAIN, plain),
    ENTRY("calloc", PLAIN, zeroed),
    {"realloc", ENTRY_PLAIN, plain_allocate, plain_release, resize_churn},
    ENTRY("malloc_usable_size", PLAIN, measured),
    ENTRY("aligned_alloc", ALIGNED, aligned),
    ENTRY("posix_memalign", ALIGNED, posix),
};

static const struct {
    struct entry own, counterpart;
} snug_entries[] = {
    {ENTRY("snug_malloc", PLAIN, named), ENTRY("malloc", PLAIN, plain)},
    {ENTRY("snug_aligned_alloc", ALIGNED, named_aligned), ENTRY("aligned_alloc", ALIGNED, aligned)},
    {ENTRY("SNUG_NEW", TYPED, typed), ENTRY("aligned_alloc", TYPED, node)},
};

const struct entry *entry_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(standard_entries); i++)
        if (!strcmp(standard_entries[i].name, name))
            return &standard_entries[i];
    for (size_t i = 0; i < COUNT_OF(entry_operators); i++)
        if (!strcmp(entry_operators[i].name, name))
            return &entry_operators[i];
    for (size_t i = 0; i < COUNT_OF(snug_entries); i++)
        if (!strcmp(snug_entries[i].own.name, name))
            return HAS_SNUG ? &snug_entries[i].own : &snug_entries[i].counterpart;
    return nullptr;
}
