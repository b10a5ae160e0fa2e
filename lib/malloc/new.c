/* C++'s operator new and delete, under their ABI names. A program may replace any of them, so all
 * are weak. Each calls the form that the standard defines it by, and the basic ones call malloc and
 * free as the C++ runtime's do; but while nothing is replaced, all go straight to the heap. */
#include "malloc/cxx_runtime.h"
#include "malloc/libc.h"
#include "malloc/shortcut.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations */
#define OPERATOR(declaration, symbol)                                                              \
    [[gnu::weak]] SNUG_API declaration __asm__(symbol);                                            \
    declaration

/* For a form that others are defined by. */
#define BASE_OPERATOR(result, name, parameters, symbol)                                            \
    static result our_##name parameters;                                                           \
    SNUG_API result name parameters __asm__(symbol) __attribute__((weak, alias("our_" #name)));    \
    static result our_##name parameters
/* NOLINTEND(bugprone-macro-parentheses) */
#define IS_OURS(name) (AS_BOUND(name) == our_##name)

#define ALIGNED "St11align_val_t"
#define NOTHROW "RKSt9nothrow_t"

/* Past the other operators, and past malloc and free. */
static struct shortcut operator_shortcut;

#define IS_DIRECT(block) shortcut_takes_block(&operator_shortcut, block)

/* An `align` of 0 means that the caller named none. */
SNUG_FAST void *allocate_as_bound(size_t size, size_t align)
{
    if (malloc_shortcut.sizes)
        return entry_allocate_slowly(size, align);
    /* malloc may refuse size 0, and aligned_alloc a size that is no multiple of the alignment. */
    size += size == 0;
    if (align == 0)
        return AS_BOUND(malloc)(size);
    return snug_align_up(align, size, &size) ? AS_BOUND(aligned_alloc)(align, size) : nullptr;
}

[[gnu::noinline]] static void *new_slowly(size_t size, size_t align)
{
    for (;;) {
        void *block = allocate_as_bound(size, align);
        if (block)
            return block;
        any_function handler = cxx_new_handler();
        if (!handler)
            cxx_throw_bad_alloc();
        handler();
    }
}

[[gnu::noinline]] static void *new_aligned_slowly(size_t size, size_t align)
{
    if (!snug_is_power_of_two(align))
        cxx_throw_bad_alloc();
    return new_slowly(size, align);
}

SNUG_FAST bool take_cached(const struct shortcut *shortcut, size_t size, size_t align, void **block)
{
    /* The shortest test for a power of two. It lets 0 through, which no shortcut takes. */
    return SNUG_LIKELY((align & (align - 1)) == 0) &&
           shortcut_takes_request(shortcut, align, size) && snug_try_allocate(align, size, block);
}

BASE_OPERATOR(void *, new_object, (size_t size), "_Znw" CXX_SIZE)
{
    void *block;
    return take_cached(&malloc_shortcut, size, 1, &block) ? block : new_slowly(size, 0);
}

BASE_OPERATOR(void *, new_aligned, (size_t size, size_t align), "_Znw" CXX_SIZE ALIGNED)
{
    void *block;
    if (take_cached(&malloc_shortcut, size, align, &block))
        return block;
    return new_aligned_slowly(size, align);
}

BASE_OPERATOR(void *, new_array, (size_t size), "_Zna" CXX_SIZE)
{
    void *block;
    return take_cached(&operator_shortcut, size, 1, &block) ? block : new_object(size);
}

BASE_OPERATOR(void *, new_array_aligned, (size_t size, size_t align), "_Zna" CXX_SIZE ALIGNED)
{
    void *block;
    return take_cached(&operator_shortcut, size, align, &block) ? block : new_aligned(size, align);
}

/* A nothrow form must catch what a new-handler or a replaced operator throws, which C cannot. The
 * C++ runtime's definition does, around a call of the throwing form. So the shared library passes
 * those cases on to it, and the static library leaves these forms to it. */
#ifdef PIC
struct nothrow_form {
    const char *symbol;
    _Atomic(any_function) in_runtime;
};

/* `replacement` is the throwing form, or NULL if that is still snug's. */
[[gnu::noinline]] static void *new_nothrow_slowly(struct nothrow_form *form,
                                                  any_function replacement, size_t size,
                                                  size_t align, const void *tag)
{
    if (!replacement) {
        void *block = allocate_as_bound(size, align);
        if (block || !cxx_new_handler())
            return block;
    }
    any_function catching = cxx_runtime_function(&form->in_runtime, form->symbol);
    if (catching)
        return align ? ((void *(*)(size_t, size_t, const void *))catching)(size, align, tag)
                     : ((void *(*)(size_t, const void *))catching)(size, tag);
    if (!replacement)
        return nullptr;
    return align ? ((void *(*)(size_t, size_t))replacement)(size, align)
                 : ((void *(*)(size_t))replacement)(size);
}

#define REPLACEMENT(form, base) (IS_OURS(form) && IS_OURS(base) ? nullptr : (any_function)(form))

#define NOTHROW_NEWS(prefix, plain, aligned)                                                       \
    OPERATOR(void *plain##_nothrow(size_t size, const void *tag), prefix NOTHROW)                  \
    {                                                                                              \
        static struct nothrow_form form = {.symbol = prefix NOTHROW};                              \
        void *block;                                                                               \
        if (take_cached(&operator_shortcut, size, 1, &block))                                      \
            return block;                                                                          \
        return new_nothrow_slowly(&form, REPLACEMENT(plain, new_object), size, 0, tag);            \
    }                                                                                              \
    OPERATOR(void *aligned##_nothrow(size_t size, size_t align, const void *tag),                  \
             prefix ALIGNED NOTHROW)                                                               \
    {                                                                                              \
        static struct nothrow_form form = {.symbol = prefix ALIGNED NOTHROW};                      \
        void *block;                                                                               \
        if (take_cached(&operator_shortcut, size, align, &block))                                  \
            return block;                                                                          \
        if (!snug_is_power_of_two(align))                                                          \
            return nullptr;                                                                        \
        return new_nothrow_slowly(&form, REPLACEMENT(aligned, new_aligned), size, align, tag);     \
    }

NOTHROW_NEWS("_Znw" CXX_SIZE, new_object, new_aligned)
NOTHROW_NEWS("_Zna" CXX_SIZE, new_array, new_array_aligned)
#endif

BASE_OPERATOR(void, delete_object, (void *block), "_ZdlPv")
{
    free_as_bound(block);
}

BASE_OPERATOR(void, delete_aligned, (void *block, [[maybe_unused]] size_t align), "_ZdlPv" ALIGNED)
{
    free_as_bound(block);
}

BASE_OPERATOR(void, delete_array, (void *block), "_ZdaPv")
{
    IS_DIRECT(block) ? entry_free(block) : delete_object(block);
}

BASE_OPERATOR(void, delete_array_aligned, (void *block, size_t align), "_ZdaPv" ALIGNED)
{
    IS_DIRECT(block) ? entry_free(block) : delete_aligned(block, align);
}

/* The sized and nothrow forms of a delete and of its aligned twin. */
#define DERIVED_DELETES(prefix, plain, aligned)                                                    \
    OPERATOR(void plain##_sized(void *block, [[maybe_unused]] size_t size), prefix CXX_SIZE)       \
    {                                                                                              \
        IS_DIRECT(block) ? entry_free(block) : plain(block);                                       \
    }                                                                                              \
    OPERATOR(void plain##_nothrow(void *block, [[maybe_unused]] const void *tag), prefix NOTHROW)  \
    {                                                                                              \
        plain(block);                                                                              \
    }                                                                                              \
    OPERATOR(void aligned##_sized(void *block, [[maybe_unused]] size_t size, size_t align),        \
             prefix CXX_SIZE ALIGNED)                                                              \
    {                                                                                              \
        IS_DIRECT(block) ? entry_free(block) : aligned(block, align);                              \
    }                                                                                              \
    OPERATOR(void aligned##_nothrow(void *block, size_t align, [[maybe_unused]] const void *tag),  \
             prefix ALIGNED NOTHROW)                                                               \
    {                                                                                              \
        aligned(block, align);                                                                     \
    }

DERIVED_DELETES("_ZdlPv", delete_object, delete_aligned)
DERIVED_DELETES("_ZdaPv", delete_array, delete_array_aligned)

[[gnu::constructor(MALLOC_SHORTCUT_PRIORITY + 1)]] static void open_operator_shortcut(void)
{
    if (IS_OURS(new_object) && IS_OURS(new_aligned) && IS_OURS(new_array) &&
        IS_OURS(new_array_aligned) && IS_OURS(delete_object) && IS_OURS(delete_aligned) &&
        IS_OURS(delete_array) && IS_OURS(delete_array_aligned))
        operator_shortcut = malloc_shortcut;
}
