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

/* The same for the fast paths, which order their accesses with compiler fences. Compilers do not
 * fold an atomic access into the instruction that uses it, and that costs these paths 4%. */
#if defined(__has_feature) && !defined(__SANITIZE_THREAD__)
#if __has_feature(thread_sanitizer)
#define SNUG_UNDER_TSAN
#endif
#endif
#if defined(SNUG_UNDER_TSAN) || defined(__SANITIZE_THREAD__)
#define SNUG_GET SNUG_PEEK
#define SNUG_SET SNUG_POKE
#else
#define SNUG_GET(lvalue) (lvalue)
#define SNUG_SET(lvalue, value) ((void)((lvalue) = (value)))
#endif

/* Linux keeps addresses below this unless it is asked otherwise. */
#if UINTPTR_MAX == UINT32_MAX
#define SNUG_ADDRESS_BITS 32
#elif defined(__x86_64__)
#define SNUG_ADDRESS_BITS 47
#else
#define SNUG_ADDRESS_BITS 48
#endif

enum {
    SNUG_QUANTUM_BITS = 4,
    SNUG_PAGE_BITS = 12, /* the heap's own unit, whatever the kernel's page size */
    SNUG_LEAF_BITS = 30,
    SNUG_LEAVES = 1 << (SNUG_ADDRESS_BITS - SNUG_LEAF_BITS),
    SNUG_CLASS_SLOTS = 356,
    SNUG_LARGEST_CLASS = 1 << 20,
    SNUG_STAGGER = 64, /* large blocks that need no more alignment start on any multiple of it */
};

/* Which blocks start in one page. All zero for a page in which none does. */
struct snug_page {
    uint16_t size_class;
    uint8_t last_start; /* offset of the last one, in quanta */
    uint8_t shard;      /* whose lock covers their slab */
};

/* Entries are zero until they are needed, which sends a call to its slow path. */
struct snug_tables {
    uintptr_t leaves[SNUG_LEAVES]; /* where page 0's entry would be, were each leaf that long */
    uint32_t reciprocal[SNUG_CLASS_SLOTS];
    uint32_t size[SNUG_CLASS_SLOTS];
    /* By a block's last quantum, then by whether it needs more alignment than SNUG_STAGGER. */
    uint16_t class_of[2 * (SNUG_LARGEST_CLASS >> SNUG_QUANTUM_BITS)];
};

/* The first two words of a free block. The seal ties the link to the block's address. Freeing a
 * sealed block suggests a double free; a free block whose seal is broken when its turn comes was
 * written to, or is already live. */
struct __attribute__((may_alias)) snug_free_block {
    struct snug_free_block *next;
    uintptr_t seal;
};

/* A stack's gauge is two counters in one word: its room, and a timer that sends every so many
 * frees to the slow path, which is the heap's only chance to look at the clock. A push lowers both.
 * One that runs out borrows from the bit above it. The lowest bit is clear, for the gate to set. */
#define SNUG_GAUGE_ROOM 2U
#define SNUG_GAUGE_TIMER (1U << 21)
#define SNUG_GAUGE_STOPS (1U | 1U << 20 | 1U << 31)

/* A thread's free blocks: a linked stack per class. A zero top and gauge are empty and full.
 * Arrays of pointers would spare the links, but their stores have late addresses, and the
 * processor's wrong guesses about those cost more than the rest of the path.
 *
 * `pop_floor` and `push_cost` are a gate, which another thread closes before it empties the stacks.
 * They stand in for constants, so the gate adds no instruction. The owner sets `is_busy` before it
 * reads either; lib/heap/caches/drain.c has the other half. */
struct snug_stacks {
    struct snug_free_block *top[SNUG_CLASS_SLOTS];
    uint32_t gauge[SNUG_CLASS_SLOTS];
    uintptr_t pop_floor; /* 0 while open, else above every block */
    uint32_t push_cost;  /* one of each counter while open, else odd */
    bool is_busy;
    size_t small_counted_sizes; /* as in the settings, to spare a profiled call two loads */
};

SNUG_API extern struct snug_tables snug_private_tables;
SNUG_API extern SNUG_THREAD_LOCAL struct snug_stacks *snug_private_stacks;

SNUG_FAST uintptr_t snug_seal_of(const void *block, const struct snug_free_block *next)
{
    return (uintptr_t)block + (uintptr_t)next - 0x5eed0a1d;
}

SNUG_FAST bool snug_is_sealed(const void *block)
{
    const struct snug_free_block *words = (const struct snug_free_block *)block;
    return words->seal == snug_seal_of(block, words->next);
}

SNUG_FAST void snug_seal(void *block, struct snug_free_block *next)
{
    struct snug_free_block *words = (struct snug_free_block *)block;
    SNUG_SET(words->next, next);
    SNUG_SET(words->seal, snug_seal_of(block, next));
}

/* The link that remains is even, so with a zero beside it the block cannot look sealed. */
SNUG_FAST void snug_unseal(void *block)
{
    SNUG_SET(((struct snug_free_block *)block)->seal, 0);
}

/* 0 where the heap has never had memory. */
SNUG_FAST uintptr_t snug_leaf_at(uintptr_t address)
{
    if (SNUG_UNLIKELY(address >> SNUG_LEAF_BITS >= SNUG_LEAVES))
        return 0;
    return SNUG_GET(snug_private_tables.leaves[address >> SNUG_LEAF_BITS]);
}

SNUG_FAST struct snug_page *snug_page_in(uintptr_t leaf, uintptr_t address)
{
    return (struct snug_page *)(leaf + (address >> SNUG_PAGE_BITS) * sizeof(struct snug_page));
}

/* False if no block starts at `pointer`, or else perhaps true with a class of 0. */
SNUG_FAST bool snug_look_up(const void *pointer, size_t *size_class)
{
    const uint32_t page_bytes = 1U << SNUG_PAGE_BITS;
    uintptr_t leaf = snug_leaf_at((uintptr_t)pointer);
    if (SNUG_UNLIKELY(!leaf))
        return false;
    const struct snug_page *page = snug_page_in(leaf, (uintptr_t)pointer);
    *size_class = SNUG_GET(page->size_class);
    uint32_t offset = (uint32_t)(uintptr_t)pointer & (page_bytes - 1);
    uint32_t distance = ((uint32_t)SNUG_GET(page->last_start) << SNUG_QUANTUM_BITS) - offset;
    /* The product is small only if the distance is a multiple of the stride, and not negative. */
    return SNUG_LIKELY(distance * snug_private_tables.reciprocal[*size_class] < page_bytes);
}

/* The class of the block that starts at `pointer`, live or free; 0 if none does. */
SNUG_FAST size_t snug_class_at(const void *pointer)
{
    size_t size_class;
    return snug_look_up(pointer, &size_class) ? size_class : 0;
}

/* A compiler may keep the address of a thread's variables across a call, after which a fiber can
 * be on another thread. So code that is inlined into a program finds the address afresh. */
#if !defined(SNUG_INLINE)
#define snug_own_stacks() snug_private_stacks
#elif defined(__GLIBC__) && defined(__x86_64__) && defined(__LP64__)
SNUG_FAST struct snug_stacks *snug_own_stacks(void)
{
    struct snug_stacks *stacks;
    __asm__ volatile("{movq snug_private_stacks@gottpoff(%%rip), %0; movq %%fs:(%0), %0|"
                     "mov %0, snug_private_stacks@gottpoff[rip]; mov %0, fs:[%0]}"
                     : "=r"(stacks));
    return stacks;
}
#else
static __attribute__((noinline, unused)) struct snug_stacks *snug_own_stacks(void)
{
    __asm__ volatile("");
    return snug_private_stacks;
}
#endif

SNUG_FAST struct snug_stacks *snug_enter(void)
{
    struct snug_stacks *stacks = snug_own_stacks();
    SNUG_SET(stacks->is_busy, true);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return stacks;
}

SNUG_FAST bool snug_leave(struct snug_stacks *stacks, bool result)
{
    __atomic_store_n(&stacks->is_busy, false, __ATOMIC_RELEASE);
    return result;
}

/* False if the gate is closed, the stack is empty or its top block is damaged. */
SNUG_FAST bool snug_pop(size_t size_class, void **block)
{
    struct snug_stacks *stacks = snug_enter();
    struct snug_free_block *top = SNUG_GET(stacks->top[size_class]);
    if (SNUG_UNLIKELY((uintptr_t)top <= SNUG_GET(stacks->pop_floor) || !snug_is_sealed(top)))
        return snug_leave(stacks, false);
    __builtin_prefetch(top->next);
    SNUG_SET(stacks->top[size_class], top->next);
    SNUG_SET(stacks->gauge[size_class], stacks->gauge[size_class] + SNUG_GAUGE_ROOM);
    snug_unseal(top);
    *block = top;
    return snug_leave(stacks, true);
}

/* False if the gate is closed, the gauge has run out or the block looks free already. */
SNUG_FAST bool snug_push(size_t size_class, void *block)
{
    struct snug_stacks *stacks = snug_enter();
    uint32_t gauge = SNUG_GET(stacks->gauge[size_class]) - SNUG_GET(stacks->push_cost);
    if (SNUG_UNLIKELY((gauge & SNUG_GAUGE_STOPS) || snug_is_sealed(block)))
        return snug_leave(stacks, false);
    snug_seal(block, stacks->top[size_class]);
    SNUG_SET(stacks->top[size_class], (struct snug_free_block *)block);
    SNUG_SET(stacks->gauge[size_class], gauge);
    return snug_leave(stacks, true);
}

SNUG_FAST uint16_t *snug_class_entry(size_t align, size_t last_byte)
{
    size_t quantum = last_byte >> SNUG_QUANTUM_BITS;
    return &snug_private_tables.class_of[2 * quantum + (align > SNUG_STAGGER)];
}

/* `align` is a power of two. Alignment is only a choice of class. False for large requests, and for
 * a 0 in either, which wraps. */
SNUG_FAST bool snug_find_class(size_t align, size_t size, size_t *size_class)
{
    size_t last_byte = (size - 1) | (align - 1);
    if (SNUG_UNLIKELY(last_byte >= SNUG_LARGEST_CLASS))
        return false;
    *size_class = SNUG_GET(*snug_class_entry(align, last_byte));
    return true;
}

SNUG_FAST bool snug_try_allocate(size_t align, size_t size, void **block)
{
    size_t size_class;
    return snug_find_class(align, size, &size_class) && snug_pop(size_class, block);
}

SNUG_FAST bool snug_try_free(void *block)
{
    size_t size_class;
    return snug_look_up(block, &size_class) && snug_push(size_class, block);
}

SNUG_END_DECLS

#endif
