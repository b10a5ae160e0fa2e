/* Alignment arithmetic. Header only, and needs no C library.
 * Alignment comes first, as in aligned_alloc, and must be a power of two unless stated. */
#ifndef SNUG_ALIGN_H
#define SNUG_ALIGN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The distance that keeps two objects off one cache line. Define it first to override it. */
#ifndef SNUG_CACHE_LINE
#if (defined(__APPLE__) && defined(__aarch64__)) || defined(__powerpc64__)
#define SNUG_CACHE_LINE 128
#else
#define SNUG_CACHE_LINE 64
#endif
#endif

/* Constant-expression forms. They work in the wider operand's type, evaluate their arguments more
 * than once and do not check for overflow. */
#define SNUG_IS_POWER_OF_TWO(value) ((value) > 0 && ((value) & ((value) - 1)) == 0)
#define SNUG_IS_ALIGNED(align, value) (((value) & ((align) - 1)) == 0)
#define SNUG_ALIGN_DOWN(align, value) ((value) - ((value) & ((align) - 1)))
#define SNUG_ALIGN_UP(align, value) SNUG_ALIGN_DOWN(align, (value) + ((align) - 1))
#define SNUG_PADDING(align, value) (SNUG_ALIGN_UP(align, value) - (value))

static inline bool snug_is_power_of_two(size_t value)
{
    /* One branch: only a power of two has no bit above those that subtracting 1 changes. */
    return (value ^ (value - 1)) > value - 1;
}

static inline bool snug_is_aligned(size_t align, size_t size)
{
    return SNUG_IS_ALIGNED(align, size);
}

/* The bytes from `size` up to the next multiple of `align`. Exact even where that sum wraps. */
static inline size_t snug_padding(size_t align, size_t size)
{
    return (0 - size) & (align - 1);
}

static inline size_t snug_align_down(size_t align, size_t size)
{
    return SNUG_ALIGN_DOWN(align, size);
}

/* False, with `*rounded` untouched, if the result overflows or `align` is not a power of two. */
static inline bool snug_align_up(size_t align, size_t size, size_t *rounded)
{
    size_t result = size + snug_padding(align, size);
    if (!snug_is_power_of_two(align) || result < size)
        return false;
    *rounded = result;
    return true;
}

/* The largest power of two that divides `size`; 0 for 0. */
static inline size_t snug_alignment_of(size_t size)
{
    return size & (0 - size);
}

static inline bool snug_pointer_is_aligned(size_t align, const void *pointer)
{
    return SNUG_IS_ALIGNED(align, (uintptr_t)pointer);
}

static inline size_t snug_pointer_padding(size_t align, const void *pointer)
{
    return snug_padding(align, (size_t)(uintptr_t)pointer);
}

static inline void *snug_pointer_align_down(size_t align, const void *pointer)
{
    return (void *)SNUG_ALIGN_DOWN(align, (uintptr_t)pointer);
}

/* NULL if the result passes the end of the address space or `align` is not a power of two. */
static inline void *snug_pointer_align_up(size_t align, const void *pointer)
{
    uintptr_t result = (uintptr_t)pointer + snug_pointer_padding(align, pointer);
    return snug_is_power_of_two(align) && result >= (uintptr_t)pointer ? (void *)result : NULL;
}

/* snug_load_u32(address), snug_store_u32(address, value) and so on: any address, native byte
 * order, no aliasing hazard. Each is one instruction where the processor allows it. */
#define SNUG_DEFINE_UNALIGNED_ACCESS(suffix, type)                                                 \
    struct __attribute__((__packed__, __may_alias__)) snug_unaligned_##suffix {                    \
        type value;                                                                                \
    };                                                                                             \
    static inline type snug_load_##suffix(const void *address)                                     \
    {                                                                                              \
        return ((const struct snug_unaligned_##suffix *)address)->value;                           \
    }                                                                                              \
    static inline void snug_store_##suffix(void *address, type value)                              \
    {                                                                                              \
        ((struct snug_unaligned_##suffix *)address)->value = value;                                \
    }

SNUG_DEFINE_UNALIGNED_ACCESS(u16, uint16_t)
SNUG_DEFINE_UNALIGNED_ACCESS(u32, uint32_t)
SNUG_DEFINE_UNALIGNED_ACCESS(u64, uint64_t)
SNUG_DEFINE_UNALIGNED_ACCESS(float, float)
SNUG_DEFINE_UNALIGNED_ACCESS(double, double)

#undef SNUG_DEFINE_UNALIGNED_ACCESS

#endif
