// A program with its own malloc expects every call that is defined by malloc to reach it.
#include <cstddef>
#include <cstring>
#include <new>

extern "C" void *reallocarray(void *block, std::size_t count, std::size_t size) noexcept;

// Not every C library has these.
extern "C" __attribute__((weak)) void free_sized(void *block, std::size_t size) noexcept;
extern "C" __attribute__((weak)) void free_aligned_sized(void *block, std::size_t align,
                                                         std::size_t size) noexcept;

static int allocations;
static int frees;

// As strict as C11 allows. snug would refuse these blocks as foreign.
extern "C" void *aligned_alloc(std::size_t align, std::size_t size) noexcept
{
    alignas(4096) static char memory[1 << 20];
    static std::size_t used;
    std::size_t start = (used + align - 1) / align * align;
    if (size == 0 || size % align != 0 || size > sizeof memory / 2 - start)
        return nullptr;
    used = start + size;
    allocations++;
    return memory + start;
}

extern "C" void *malloc(std::size_t size) noexcept
{
    return aligned_alloc(16, (size + 15) / 16 * 16);
}

extern "C" void *calloc(std::size_t count, std::size_t size) noexcept
{
    return malloc(count * size);
}

extern "C" void *realloc(void *block, std::size_t size) noexcept
{
    void *moved = malloc(size);
    return block && moved ? std::memmove(moved, block, size) : moved;
}

extern "C" void free(void *) noexcept
{
    frees++;
}

int main()
{
    constexpr std::align_val_t line{64};
    int pairs = 8;
    allocations = frees = 0;
    operator delete(operator new(0));
    operator delete(operator new(8), 8);
    operator delete(operator new(8, line), 8, line);
    operator delete(operator new(8, std::nothrow), std::nothrow);
    operator delete[](operator new[](8), 8);
    operator delete[](operator new[](8, line), line);
    operator delete[](operator new[](8, line, std::nothrow), line, std::nothrow);
    free(reallocarray(nullptr, 10, 10));
    if (free_sized) {
        free_sized(malloc(8), 8);
        free_aligned_sized(aligned_alloc(64, 64), 64, 64);
        pairs += 2;
    }
    if (allocations != pairs || frees != pairs)
        return 1;
    void *too_large = operator new(1 << 20, std::nothrow);
    operator delete(too_large);
    return too_large != nullptr;
}
