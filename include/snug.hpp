// snug for C++17: an aligned allocator for containers, and std::pmr resources.
#ifndef SNUG_HPP
#define SNUG_HPP

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <memory_resource>
#include <new>
#include <snug/arena.h>
#include <snug/heap.h>
#include <snug/pool.h>
#include <stdexcept>
#include <type_traits>

namespace snug
{

namespace detail
{

// Throws for a null result, or in a program built without exceptions stops it.
template <class T>
T *checked(T *result)
{
    if (result)
        return result;
#ifdef __cpp_exceptions
    if (errno == EINVAL)
        throw std::invalid_argument("snug: alignment is not a power of two");
    throw std::bad_alloc();
#else
    std::abort();
#endif
}

} // namespace detail

// Storage from snug's heap, at `Align` or T's own alignment, whichever is more.
template <class T, std::size_t Align = 16>
struct allocator {
    static_assert(SNUG_IS_POWER_OF_TWO(Align), "snug: alignment is not a power of two");

    using value_type = T;
    using is_always_equal = std::true_type;

    template <class U>
    struct rebind {
        using other = allocator<U, Align>;
    };

    allocator() = default;

    template <class U>
    constexpr allocator(const allocator<U, Align> &) noexcept
    {
    }

    [[nodiscard]] T *allocate(std::size_t count)
    {
        const std::size_t size = count <= SIZE_MAX / sizeof(T) ? count * sizeof(T) : SIZE_MAX;
        return static_cast<T *>(
            detail::checked(snug_aligned_alloc(std::max(Align, alignof(T)), size)));
    }

    void deallocate(T *block, std::size_t) noexcept
    {
        snug_free(block);
    }

    template <class U>
    constexpr bool operator==(const allocator<U, Align> &) const noexcept
    {
        return true;
    }

    template <class U>
    constexpr bool operator!=(const allocator<U, Align> &) const noexcept
    {
        return false;
    }
};

// Owns an arena. Deallocation does nothing; reset() frees everything.
class arena_resource final : public std::pmr::memory_resource
{
  public:
    explicit arena_resource(const snug_arena_options &options = {})
        : arena_(detail::checked(snug_arena_create(&options)))
    {
    }

    arena_resource(void *buffer, std::size_t bytes)
        : arena_(detail::checked(snug_arena_create_in(buffer, bytes)))
    {
    }

    arena_resource(const arena_resource &) = delete;
    arena_resource &operator=(const arena_resource &) = delete;

    ~arena_resource() override
    {
        snug_arena_destroy(arena_);
    }

    snug_arena *get() const noexcept
    {
        return arena_;
    }

    void reset() noexcept
    {
        snug_arena_reset(arena_);
    }

  private:
    void *do_allocate(std::size_t size, std::size_t align) override
    {
        return detail::checked(snug_arena_aligned_alloc(arena_, align, size));
    }

    void do_deallocate(void *, std::size_t, std::size_t) override
    {
    }

    bool do_is_equal(const std::pmr::memory_resource &other) const noexcept override
    {
        return this == &other;
    }

    snug_arena *arena_;
};

// Owns a pool. What is too big or too aligned for a slot, such as a hash table's buckets, goes to
// `upstream`; a pool in a buffer has none unless it is given one.
class pool_resource final : public std::pmr::memory_resource
{
  public:
    pool_resource(std::size_t align, std::size_t size, const snug_pool_options &options = {},
                  std::pmr::memory_resource *upstream = std::pmr::get_default_resource())
        : pool_(detail::checked(snug_pool_create(align, size, &options))), align_(align),
          size_(size), upstream_(upstream)
    {
    }

    pool_resource(void *buffer, std::size_t bytes, std::size_t align, std::size_t size,
                  std::pmr::memory_resource *upstream = std::pmr::null_memory_resource())
        : pool_(detail::checked(snug_pool_create_in(buffer, bytes, align, size))), align_(align),
          size_(size), upstream_(upstream)
    {
    }

    pool_resource(const pool_resource &) = delete;
    pool_resource &operator=(const pool_resource &) = delete;

    ~pool_resource() override
    {
        snug_pool_destroy(pool_);
    }

    snug_pool *get() const noexcept
    {
        return pool_;
    }

  private:
    bool fits(std::size_t size, std::size_t align) const noexcept
    {
        return size <= size_ && align <= align_;
    }

    void *do_allocate(std::size_t size, std::size_t align) override
    {
        return fits(size, align) ? detail::checked(snug_pool_alloc(pool_))
                                 : upstream_->allocate(size, align);
    }

    void do_deallocate(void *block, std::size_t size, std::size_t align) override
    {
        if (fits(size, align))
            snug_pool_free(pool_, block);
        else
            upstream_->deallocate(block, size, align);
    }

    bool do_is_equal(const std::pmr::memory_resource &other) const noexcept override
    {
        return this == &other;
    }

    snug_pool *pool_;
    std::size_t align_, size_;
    std::pmr::memory_resource *upstream_;
};

} // namespace snug

#endif
