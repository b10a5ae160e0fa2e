/* Arenas: allocation by moving a pointer, with everything freed at once. One thread at a time.
 *
 * Every block is at least 16-byte aligned and takes a multiple of 16 bytes; size 0 gets a block of
 * its own. A call that fails returns NULL, sets errno in hosted builds (EINVAL for an alignment
 * that is not a power of two, otherwise ENOMEM) and leaves the arena usable. */
#ifndef SNUG_ARENA_H
#define SNUG_ARENA_H

#include <snug/align.h>
#include <snug/api.h>
#include <stdarg.h>

#define SNUG_ARENA_ALIGN ((size_t)16)

/* The most that an arena takes from a buffer at any address, beside its blocks. */
#define SNUG_ARENA_OVERHEAD (10 * sizeof(void *) + 2 * SNUG_ARENA_ALIGN)

/* The same for snug_arena_create_from. */
#define SNUG_ARENA_SPILL_OVERHEAD (29 * sizeof(void *) + 2 * SNUG_ARENA_ALIGN)

/* For snug_arena_options.keep. */
#define SNUG_ARENA_KEEP_FIRST ((size_t)1)
#define SNUG_ARENA_KEEP_ALL SIZE_MAX

SNUG_BEGIN_DECLS

typedef struct snug_arena snug_arena;

/* In bytes. A field left 0 takes its default. */
typedef struct snug_arena_options {
    size_t first_chunk; /* 4 KiB; later chunks double, up to 2 MiB or this size if it is more */
    size_t limit;       /* none; on all that the arena takes from the heap, its records too */
    size_t keep; /* 8 MiB; the most that a reset keeps, though the first chunk always stays */
} snug_arena_options;

typedef struct snug_arena_stats {
    size_t asked_bytes;   /* for the blocks now live */
    size_t padding_bytes; /* lost to aligning and rounding those blocks */
    size_t held_bytes;    /* taken from the heap, records included, plus the size of any buffer */
} snug_arena_stats;

/* A point to rewind to. The fields are private. */
typedef struct snug_mark {
    char *next;
    size_t padding, spent, depth;
} snug_mark;

/* An arena that grows on snug's heap; `options` may be NULL. Not in freestanding builds. */
SNUG_API snug_arena *snug_arena_create(const snug_arena_options *options);

/* An arena that lives in `buffer`, at any address, and never leaves it. */
SNUG_API snug_arena *snug_arena_create_in(void *buffer, size_t bytes);

/* An arena that lives in `buffer` and fills it before it calls the heap. A buffer too small to be
 * of use is left alone. Not in freestanding builds. */
SNUG_API snug_arena *snug_arena_create_from(void *buffer, size_t bytes,
                                            const snug_arena_options *options);

/* Has `cleanup(data)` called by the rewind, reset or destruction that frees a block allocated now:
 * newest first, and before any block is freed. If this fails, it is never called. */
SNUG_API bool snug_arena_defer(snug_arena *arena, void (*cleanup)(void *), void *data);

/* Frees every block and the arena, or hands its buffer back. NULL is ignored. */
SNUG_API void snug_arena_destroy(snug_arena *arena);

/* Frees every block, and voids every mark. */
SNUG_API void snug_arena_reset(snug_arena *arena);

SNUG_API snug_arena_stats snug_arena_get_stats(const snug_arena *arena);

/* Changes a block's size in place, or returns false and changes nothing. Any block can shrink; the
 * last one allocated can grow while its chunk has room, and gives back what it sheds. */
SNUG_API bool snug_arena_resize(snug_arena *arena, void *block, size_t old_size, size_t size);

/* Resizes in place where it can, and otherwise copies to a new block, with room to double if the
 * step was small. `block` may be NULL. */
SNUG_API void *snug_arena_realloc(snug_arena *arena, void *block, size_t old_size, size_t size);
SNUG_API void *snug_arena_aligned_realloc(snug_arena *arena, void *block, size_t old_size,
                                          size_t align, size_t size);

/* Copies. snug_arena_strndup takes at most `most` characters, and adds the terminator. */
SNUG_API void *snug_arena_memdup(snug_arena *arena, const void *bytes, size_t size);
SNUG_API char *snug_arena_strdup(snug_arena *arena, const char *text);
SNUG_API char *snug_arena_strndup(snug_arena *arena, const char *text, size_t most);

/* A formatted string. A formatting error keeps vsnprintf's errno. Not in freestanding builds. */
SNUG_API __attribute__((__format__(__printf__, 2, 3))) char *
snug_arena_printf(snug_arena *arena, const char *format, ...);
SNUG_API __attribute__((__format__(__printf__, 2, 0))) char *
snug_arena_vprintf(snug_arena *arena, const char *format, va_list arguments);

/* Private, but compiled into programs and so part of the ABI: the start of every arena, and what
 * the inline calls fall back on. `next` and `end` are 16-aligned. Under Valgrind or
 * AddressSanitizer they are always equal, which sends every call to the library. */
struct snug_arena_window {
    char *next, *end;
    size_t padding; /* counted in place of the bytes asked for, since it often folds to nothing */
    size_t spent;   /* on live blocks in other chunks, padding included */
    size_t depth;   /* chunks in use beyond the first, and cleanups waiting */
};
SNUG_API void *snug_arena_alloc_slow(snug_arena *arena, size_t align, size_t size);
SNUG_API void snug_arena_rewind_slow(snug_arena *arena, char *next, size_t padding, size_t spent,
                                     size_t depth);

SNUG_END_DECLS

/* An uninitialised block. `size` need not be a multiple of `align`. */
static inline void *snug_arena_aligned_alloc(snug_arena *arena, size_t align, size_t size)
{
    struct snug_arena_window *window = (struct snug_arena_window *)(void *)arena;
    char *next = window->next;
    size_t room = (size_t)(window->end - next);
    size_t before = align > SNUG_ARENA_ALIGN ? snug_pointer_padding(align, next) : 0;
    size_t rounded = SNUG_ALIGN_UP(SNUG_ARENA_ALIGN, size);

    /* Subtracting 1 sends 0 the slow way too, and with it a size whose rounding wrapped. */
    if (SNUG_UNLIKELY(!snug_is_power_of_two(align) || before > room ||
                      rounded - 1 >= room - before))
        return snug_arena_alloc_slow(arena, align, size);
    window->next = next + (before + rounded);
    window->padding += before + rounded - size;
    if (__STDC_HOSTED__)
        __builtin_prefetch((const void *)((uintptr_t)next + 1024), 1);
    return next + before;
}

static inline void *snug_arena_alloc(snug_arena *arena, size_t size)
{
    return snug_arena_aligned_alloc(arena, SNUG_ARENA_ALIGN, size);
}

/* An uninitialised block of `count` times `size` bytes. */
static inline void *snug_arena_array_alloc(snug_arena *arena, size_t align, size_t count,
                                           size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        bytes = SIZE_MAX;
    return snug_arena_aligned_alloc(arena, align, bytes);
}

/* The same, zeroed. */
static inline void *snug_arena_aligned_calloc(snug_arena *arena, size_t align, size_t count,
                                              size_t size)
{
    char *block = (char *)snug_arena_array_alloc(arena, align, count, size);
    if (!block)
        return NULL;
    if (__STDC_HOSTED__)
        return __builtin_memset(block, 0, count * size);
    for (size_t i = 0; i < count * size; i++)
        block[i] = 0;
    return block;
}

static inline void *snug_arena_calloc(snug_arena *arena, size_t count, size_t size)
{
    return snug_arena_aligned_calloc(arena, SNUG_ARENA_ALIGN, count, size);
}

static inline snug_mark snug_arena_mark(const snug_arena *arena)
{
    const struct snug_arena_window *window = (const struct snug_arena_window *)(const void *)arena;
    snug_mark mark = {window->next, window->padding, window->spent, window->depth};
    return mark;
}

/* Frees the blocks allocated since the mark, undoes the growth of older ones and voids later
 * marks. The mark itself can be used again. */
static inline void snug_arena_rewind(snug_arena *arena, snug_mark mark)
{
    /* Field by field, in registers: copying the struct through the stack costs more than the rest.
     */
    snug_arena_rewind_slow(arena, mark.next, mark.padding, mark.spent, mark.depth);
}

/* One T, or `count` of them, at T's own alignment. No C++ constructor or destructor runs. */
#define SNUG_ARENA_NEW(arena, T) ((T *)snug_arena_aligned_alloc(arena, SNUG_ALIGNOF(T), sizeof(T)))
#define SNUG_ARENA_NEW_ZEROED(arena, T) SNUG_ARENA_ARRAY_ZEROED(arena, T, 1)
#define SNUG_ARENA_ARRAY(arena, T, count)                                                          \
    ((T *)snug_arena_array_alloc(arena, SNUG_ALIGNOF(T), count, sizeof(T)))
#define SNUG_ARENA_ARRAY_ZEROED(arena, T, count)                                                   \
    ((T *)snug_arena_aligned_calloc(arena, SNUG_ALIGNOF(T), count, sizeof(T)))

#endif
