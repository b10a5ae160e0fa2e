/* The heap's fast paths and the data they read, written once for the library and for programs
 * built with -DSNUG_INLINE. Nothing here is API, and any release may change all of it. */
#ifndef SNUG_FAST_H
#define SNUG_FAST_H

#include <snug/align.h>
#include <snug/api.h>
#include <snug/thread_local.h>

SNUG_BEGIN_DECLS

#define SNUG_FAST static inline __attribute__((always_inline))

/* Plain loads and stores, marked so because other threads may look at the same word. */
#define SNUG_PEEK(lvalue) __atomic_load_n(&(lvalue), __ATOMIC_RELAXED)
#define SNUG_POKE(lvalue, value) __atomic_store_n(&(lvalue), value, __ATOMIC_RELAXED)

enum {
    SNUG_QUANTUM_BITS = 4,
    SNUG_PAGE_BITS = 12, /* the heap's own unit, whatever the kernel's page size */
    SNUG_LEAF_BITS = 30,
    SNUG_LEAVES = 1 << ((sizeof(void *) == 8 ? 48 : 32) - SNUG_LEAF_BITS),
    SNUG_CLASS_SLOTS = 232,
    SNUG_LARGEST_CLASS = 1 << 20,
};

/* Which blocks start in one page. All zero for a page in which none does. */
struct snug_page {
    uint8_t size_class;
    uint8_t last_start; /* offset of the last one, in quanta */
};

/* Entries are zero until they are needed, which sends a call to its slow path. */
struct snug_tables {
    uintptr_t leaves[SNUG_LEAVES]; /* where page 0's entry would be, were each leaf that long */
    uint32_t reciprocal[SNUG_CLASS_SLOTS];
    uint32_t size[SNUG_CLASS_SLOTS];
    uint8_t class_of[SNUG_LARGEST_CLASS >> SNUG_QUANTUM_BITS]; /* by a block's last quantum */
};

/* The first two words of a free block. The seal ties the link to the block's address. Freeing a
 * sealed block suggests a double free; a free block whose seal is broken when its turn comes was
 * written to, or is already live. */
struct __attribute__((may_alias)) snug_free_block {
    struct snug_free_block *next;
    uintptr_t seal;
};

/* A thread's free blocks: a linked stack per class. An all-zero stack is both empty and full.
 * Arrays of pointers would spare the links, but their stores have late addresses, and the
 * processor's wrong guesses about those cost more than the rest of the path. */
struct snug_stacks {
    uint32_t room[SNUG_CLASS_SLOTS];
    struct snug_free_block *top[SNUG_CLASS_SLOTS];
};

SNUG_API extern struct snug_tables snug_private_tables;
SNUG_API extern SNUG_THREAD_LOCAL struct snug_stacks *snug_private_stacks;

SNUG_FAST uintptr_t snug_seal_of(const void *block, const struct snug_free_block *next)
{
    return (uintptr_t)block ^ ~(uintptr_t)0x5eed0a1c ^ (uintptr_t)next;
}

SNUG_FAST bool snug_is_sealed(const void *block)
{
    const struct snug_free_block *words = (const struct snug_free_block *)block;
    return words->seal == snug_seal_of(block, words->next);
}

SNUG_FAST void snug_seal(void *block, struct snug_free_block *next)
{
    struct snug_free_block *words = (struct snug_free_block *)block;
    SNUG_POKE(words->next, next);
    SNUG_POKE(words->seal, snug_seal_of(block, next));
}

/* The link that remains is even, so with a zero beside it the block cannot look sealed. */
SNUG_FAST void snug_unseal(void *block)
{
    SNUG_POKE(((struct snug_free_block *)block)->seal, 0);
}

/* 0 where the heap has never had memory. */
SNUG_FAST uintptr_t snug_leaf_at(uintptr_t address)
{
    if (SNUG_UNLIKELY(address >> SNUG_LEAF_BITS >= SNUG_LEAVES))
        return 0;
    return SNUG_PEEK(snug_private_tables.leaves[address >> SNUG_LEAF_BITS]);
}

SNUG_FAST struct snug_page *snug_page_in(uintptr_t leaf, uintptr_t address)
{
    return (struct snug_page *)(leaf + (address >> SNUG_PAGE_BITS) * sizeof(struct snug_page));
}

/* The class of the block that starts at `pointer`, live or free; 0 if none does. */
SNUG_FAST size_t snug_class_at(const void *pointer)
{
    const uint32_t page_bytes = 1U << SNUG_PAGE_BITS;
    uintptr_t leaf = snug_leaf_at((uintptr_t)pointer);
    if (SNUG_UNLIKELY(!leaf))
        return 0;
    const struct snug_page *page = snug_page_in(leaf, (uintptr_t)pointer);
    size_t size_class = SNUG_PEEK(page->size_class);
    uint32_t offset = (uint32_t)(uintptr_t)pointer & (page_bytes - 1);
    uint32_t distance = ((uint32_t)SNUG_PEEK(page->last_start) << SNUG_QUANTUM_BITS) - offset;
    /* The product is small only if the distance is a multiple of the size, and not negative. */
    if (SNUG_UNLIKELY(distance * snug_private_tables.reciprocal[size_class] >= page_bytes))
        return 0;
    return size_class;
}

/* False if the stack is empty or its top block is damaged. */
SNUG_FAST bool snug_pop(size_t size_class, void **block)
{
    struct snug_stacks *stacks = snug_private_stacks;
    struct snug_free_block *top = stacks->top[size_class];
    if (SNUG_UNLIKELY(!top || !snug_is_sealed(top)))
        return false;
    SNUG_POKE(stacks->top[size_class], top->next);
    SNUG_POKE(stacks->room[size_class], stacks->room[size_class] + 1);
    snug_unseal(top);
    *block = top;
    return true;
}

/* False if the stack is full or the block looks free already. */
SNUG_FAST bool snug_push(size_t size_class, void *block)
{
    struct snug_stacks *stacks = snug_private_stacks;
    uint32_t room = stacks->room[size_class];
    if (SNUG_UNLIKELY(room == 0 || snug_is_sealed(block)))
        return false;
    snug_seal(block, stacks->top[size_class]);
    SNUG_POKE(stacks->top[size_class], (struct snug_free_block *)block);
    SNUG_POKE(stacks->room[size_class], room - 1);
    return true;
}

/* `align` is a power of two. A block is aligned to the lowest set bit of its class's size, so
 * alignment is only a choice of class. False for large requests, and for a 0 in either, which
 * wraps. */
SNUG_FAST bool snug_find_class(size_t align, size_t size, size_t *size_class)
{
    size_t last_byte = (size - 1) | (align - 1);
    if (SNUG_UNLIKELY(last_byte >= SNUG_LARGEST_CLASS))
        return false;
    *size_class = SNUG_PEEK(snug_private_tables.class_of[last_byte >> SNUG_QUANTUM_BITS]);
    return true;
}

SNUG_FAST bool snug_try_allocate(size_t align, size_t size, void **block)
{
    size_t size_class;
    return snug_find_class(align, size, &size_class) && snug_pop(size_class, block);
}

SNUG_FAST bool snug_try_free(void *block)
{
    size_t size_class = snug_class_at(block);
    return snug_push(size_class, block);
}

SNUG_END_DECLS

#endif
