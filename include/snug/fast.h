/* The heap's fast paths and the data they read, written once for the library and for programs
 * built with -DSNUG_INLINE. Nothing here is API, and any release may change all of it. */
#ifndef SNUG_FAST_H
#define SNUG_FAST_H

#include <snug/align.h>
#include <snug/api.h>

SNUG_BEGIN_DECLS

#define SNUG_FAST static inline __attribute__((always_inline))

/* The other models call the dynamic linker, which may allocate. */
#define SNUG_THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

/* Plain loads and stores, marked so because other threads may look at the same word. */
#define SNUG_PEEK(lvalue) __atomic_load_n(&(lvalue), __ATOMIC_RELAXED)
#define SNUG_POKE(lvalue, value) __atomic_store_n(&(lvalue), value, __ATOMIC_RELAXED)

enum {
    SNUG_QUANTUM_BITS = 4,
    SNUG_PAGE_BITS = 12, /* the heap's own unit, whatever the kernel's page size */
    SNUG_LEAF_BITS = 30,
    SNUG_LEAVES = 1 << ((sizeof(void *) == 8 ? 48 : 32) - SNUG_LEAF_BITS),
    SNUG_CLASS_SLOTS = 232,
    SNUG_TABLED_BYTES = 128 * 1024,
};

/* Which blocks start in one page. All zero for a page in which none does. */
struct snug_page {
    uint8_t size_class;
    uint8_t last_start; /* offset of the last one, in quanta */
};

/* Zero until the heap starts, which sends every call to its slow path. */
struct snug_tables {
    uint32_t reciprocal[SNUG_CLASS_SLOTS];
    uint32_t size[SNUG_CLASS_SLOTS];
    uint8_t class_of[SNUG_TABLED_BYTES >> SNUG_QUANTUM_BITS]; /* by a block's last quantum */
    struct snug_page *leaves[SNUG_LEAVES];
};

/* A thread's free blocks: a stack per class. An all-zero stack is both empty and full. */
struct snug_stacks {
    void **top[SNUG_CLASS_SLOTS];
    void **base[SNUG_CLASS_SLOTS];
    void **limit[SNUG_CLASS_SLOTS];
};

SNUG_API extern struct snug_tables snug_private_tables;
SNUG_API extern SNUG_THREAD_LOCAL struct snug_stacks *snug_private_stacks;

/* A free block's first word holds its tag. Freeing a tagged block suggests a double free; a block
 * that has lost its tag when its turn comes was written to, or is already live. */
typedef uintptr_t __attribute__((may_alias)) snug_tag;

SNUG_FAST snug_tag snug_tag_of(const void *block)
{
    return (uintptr_t)block ^ ~(uintptr_t)0x5eed0a1c;
}

SNUG_FAST bool snug_is_tagged(const void *block)
{
    return *(const snug_tag *)block == snug_tag_of(block);
}

/* NULL where the heap has never had memory. */
SNUG_FAST struct snug_page *snug_page_at(uintptr_t address)
{
    if (SNUG_UNLIKELY(address >> SNUG_LEAF_BITS >= SNUG_LEAVES))
        return NULL;
    struct snug_page *leaf = SNUG_PEEK(snug_private_tables.leaves[address >> SNUG_LEAF_BITS]);
    if (SNUG_UNLIKELY(!leaf))
        return NULL;
    struct snug_page *page = leaf + ((address & ((1U << SNUG_LEAF_BITS) - 1)) >> SNUG_PAGE_BITS);
    if (!page)
        __builtin_unreachable();
    return page;
}

/* The class of the block that starts at `pointer`, live or free; 0 if none does. */
SNUG_FAST size_t snug_class_at(const void *pointer)
{
    const uint32_t page_bytes = 1U << SNUG_PAGE_BITS;
    const struct snug_page *page = snug_page_at((uintptr_t)pointer);
    if (SNUG_UNLIKELY(!page))
        return 0;
    size_t size_class = page->size_class;
    uint32_t offset = (uint32_t)(uintptr_t)pointer & (page_bytes - 1);
    uint32_t distance = ((uint32_t)page->last_start << SNUG_QUANTUM_BITS) - offset;
    /* The product is small only if the distance is a multiple of the size, and not negative. */
    if (SNUG_UNLIKELY(distance * snug_private_tables.reciprocal[size_class] >= page_bytes))
        return 0;
    return size_class;
}

/* False if the stack is empty or its top block is damaged. */
SNUG_FAST bool snug_pop(size_t size_class, void **block)
{
    struct snug_stacks *stacks = snug_private_stacks;
    void **top = stacks->top[size_class];
    if (SNUG_UNLIKELY(top == stacks->base[size_class]))
        return false;
    void *popped = top[-1];
    if (SNUG_UNLIKELY(!snug_is_tagged(popped)))
        return false;
    SNUG_POKE(stacks->top[size_class], top - 1);
    *(snug_tag *)popped = 0;
    *block = popped;
    return true;
}

/* False if the stack is full or the block looks free already. */
SNUG_FAST bool snug_push(size_t size_class, void *block)
{
    struct snug_stacks *stacks = snug_private_stacks;
    void **top = stacks->top[size_class];
    if (SNUG_UNLIKELY(top == stacks->limit[size_class] || snug_is_tagged(block)))
        return false;
    *(snug_tag *)block = snug_tag_of(block);
    SNUG_POKE(*top, block);
    SNUG_POKE(stacks->top[size_class], top + 1);
    return true;
}

/* `align` is a power of two or 0. A block is aligned to the lowest set bit of its class's size, so
 * alignment is only a choice of class. A zero in either argument wraps, and misses. */
SNUG_FAST bool snug_try_allocate(size_t align, size_t size, void **block)
{
    size_t last_byte = (size - 1) | (align - 1);
    if (SNUG_UNLIKELY(last_byte >= SNUG_TABLED_BYTES))
        return false;
    return snug_pop(SNUG_PEEK(snug_private_tables.class_of[last_byte >> SNUG_QUANTUM_BITS]), block);
}

SNUG_FAST bool snug_try_free(void *block)
{
    size_t size_class = snug_class_at(block);
    return snug_push(size_class, block);
}

SNUG_END_DECLS

#endif
