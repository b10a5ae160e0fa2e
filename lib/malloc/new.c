/* C++'s operator new and delete, under their ABI names. A program may replace any of them, so all
 * are weak, and each derived form calls the form that the standard defines it by. */
#include "heap/entry/entry.h"
#include "malloc/cxx_runtime.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations */
#define OPERATOR(declaration, symbol)                                                              \
    SNUG_API __attribute__((weak)) declaration __asm__(symbol);                                    \
    declaration

/* For a form that others are defined by. While it is not replaced they skip the call to it. */
#define BASE_OPERATOR(result, name, parameters, symbol)                                            \
    static result our_##name parameters;                                                           \
    SNUG_API result name parameters __asm__(symbol) __attribute__((weak, alias("our_" #name)));    \
    static result our_##name parameters
/* NOLINTEND(bugprone-macro-parentheses) */
#define IS_OURS(name) SNUG_LIKELY(is_same((cxx_function)(name), (cxx_function)our_##name))

#define ALIGNED "St11align_val_t"
#define NOTHROW "RKSt9nothrow_t"
#define UNUSED __attribute__((unused))

/* Hides the alias from the compiler, which would take the two for equal. */
SNUG_FAST bool is_same(cxx_function bound, cxx_function ours)
{
    __asm__("" : "+r"(bound));
    return bound == ours;
}

static void *new_slowly(size_t size, size_t align)
{
    for (;;) {
        void *block = entry_allocate_slowly(size, align);
        if (block)
            return block;
        cxx_function handler = cxx_new_handler();
        if (!handler)
            cxx_throw_bad_alloc();
        handler();
    }
}

SNUG_FAST void *allocate(size_t size)
{
    void *block;
    return snug_try_allocate(1, size, &block) ? block : new_slowly(size, 0);
}

SNUG_FAST void *allocate_aligned(size_t size, size_t align)
{
    void *block;
    if (!snug_is_power_of_two(align))
        cxx_throw_bad_alloc();
    return snug_try_allocate(align, size, &block) ? block : new_slowly(size, align);
}

BASE_OPERATOR(void *, new_object, (size_t size), "_Znw" CXX_SIZE)
{
    return allocate(size);
}

BASE_OPERATOR(void *, new_aligned, (size_t size, size_t align), "_Znw" CXX_SIZE ALIGNED)
{
    return allocate_aligned(size, align);
}

OPERATOR(void *new_array(size_t size), "_Zna" CXX_SIZE)
{
    return IS_OURS(new_object) ? allocate(size) : new_object(size);
}

OPERATOR(void *new_array_aligned(size_t size, size_t align), "_Zna" CXX_SIZE ALIGNED)
{
    return IS_OURS(new_aligned) ? allocate_aligned(size, align) : new_aligned(size, align);
}

/* A nothrow form must catch what a new-handler or a replaced operator throws, which C cannot. The
 * C++ runtime's definition does, around a call of the throwing form. So the shared library passes
 * these on to it, and the static library leaves them to it. */
#ifdef PIC
static void *new_nothrow(_Atomic(cxx_function) *found, const char *symbol, size_t size,
                         size_t align, const void *tag)
{
    if (!*found)
        *found = cxx_runtime_symbol(symbol);
    cxx_function own = *found;
    if (!own)
        return align ? entry_aligned_alloc(align, size) : entry_malloc(size);
    return align ? ((void *(*)(size_t, size_t, const void *))own)(size, align, tag)
                 : ((void *(*)(size_t, const void *))own)(size, tag);
}

#define NOTHROW_NEWS(symbol, name)                                                                 \
    OPERATOR(void *name##_nothrow(size_t size, const void *tag), symbol NOTHROW)                   \
    {                                                                                              \
        static _Atomic(cxx_function) found;                                                        \
        return new_nothrow(&found, symbol NOTHROW, size, 0, tag);                                  \
    }                                                                                              \
    OPERATOR(void *name##_aligned_nothrow(size_t size, size_t align, const void *tag),             \
             symbol ALIGNED NOTHROW)                                                               \
    {                                                                                              \
        static _Atomic(cxx_function) found;                                                        \
        return align ? new_nothrow(&found, symbol ALIGNED NOTHROW, size, align, tag) : NULL;       \
    }

NOTHROW_NEWS("_Znw" CXX_SIZE, new_object)
NOTHROW_NEWS("_Zna" CXX_SIZE, new_array)
#endif

BASE_OPERATOR(void, delete_object, (void *block), "_ZdlPv")
{
    entry_free(block);
}

BASE_OPERATOR(void, delete_aligned, (void *block, UNUSED size_t align), "_ZdlPv" ALIGNED)
{
    entry_free(block);
}

BASE_OPERATOR(void, delete_array, (void *block), "_ZdaPv")
{
    IS_OURS(delete_object) ? entry_free(block) : delete_object(block);
}

BASE_OPERATOR(void, delete_array_aligned, (void *block, size_t align), "_ZdaPv" ALIGNED)
{
    IS_OURS(delete_aligned) ? entry_free(block) : delete_aligned(block, align);
}

/* The sized and nothrow forms of a delete and of its aligned twin. */
#define DERIVED_DELETES(symbol, plain, aligned)                                                    \
    OPERATOR(void plain##_sized(void *block, UNUSED size_t size), symbol CXX_SIZE)                 \
    {                                                                                              \
        IS_OURS(plain) && IS_OURS(delete_object) ? entry_free(block) : plain(block);               \
    }                                                                                              \
    OPERATOR(void plain##_nothrow(void *block, UNUSED const void *tag), symbol NOTHROW)            \
    {                                                                                              \
        plain(block);                                                                              \
    }                                                                                              \
    OPERATOR(void aligned##_sized(void *block, UNUSED size_t size, size_t align),                  \
             symbol CXX_SIZE ALIGNED)                                                              \
    {                                                                                              \
        IS_OURS(aligned) && IS_OURS(delete_aligned) ? entry_free(block) : aligned(block, align);   \
    }                                                                                              \
    OPERATOR(void aligned##_nothrow(void *block, size_t align, UNUSED const void *tag),            \
             symbol ALIGNED NOTHROW)                                                               \
    {                                                                                              \
        aligned(block, align);                                                                     \
    }

DERIVED_DELETES("_ZdlPv", delete_object, delete_aligned)
DERIVED_DELETES("_ZdaPv", delete_array, delete_array_aligned)
