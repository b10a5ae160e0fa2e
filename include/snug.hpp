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
#include <snug/zone.h>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace snug
{

namespace detail
{

// Throws, or in a program built without exceptions stops it.
[[noreturn]] inline void fail([[maybe_unused]] int error)
{
#ifdef __cpp_exceptions
    if (error == EINVAL)
        throw std::invalid_argument("snug: alignment is not a power of two");
    throw std::bad_alloc();
#else
    std::abort();
#endif
}

template <class T>
T *checked(T *result)
{
    if (!result)
        fail(errno);
    return result;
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

// A T in the arena, whose destructor runs at the rewind, reset or destruction that frees it.
template <class T, class... Arguments>
T *make(snug_arena *arena, Arguments &&...arguments)
{
    static_assert(!std::is_array_v<T>, "snug: make takes no array; use std::array");
    using Object = std::remove_cv_t<T>;
    void *storage = detail::checked(SNUG_ARENA_NEW(arena, Object));
    Object *object;
    if constexpr (std::is_constructible_v<Object, Arguments...>)
        object = ::new (storage) Object(std::forward<Arguments>(arguments)...);
    else
        object = ::new (storage) Object{std::forward<Arguments>(arguments)...};

    // Deferred last, so that the object dies before any that its constructor made.
    if constexpr (!std::is_trivially_destructible_v<Object>) {
        const auto destroy = [](void *data) noexcept { static_cast<Object *>(data)->~Object(); };
        if (!snug_arena_defer(arena, destroy, object)) {
            destroy(object);
            detail::fail(ENOMEM);
        }
    }
    return object;
}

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

    // Fills the buffer, then grows on the heap.
    arena_resource(void *buffer, std::size_t bytes, const snug_arena_options &options)
        : arena_(detail::checked(snug_arena_create_from(buffer, bytes, &options)))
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

    template <class T, class... Arguments>
    T *make(Arguments &&...arguments)
    {
        return snug::make<T>(arena_, std::forward<Arguments>(arguments)...);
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

// Owns a zone, and frees all that is left in it.
class zone_resource final : public std::pmr::memory_resource
{
  public:
    explicit zone_resource(std::size_t limit = 0) : zone_(detail::checked(snug_zone_create(limit)))
    {
    }

    zone_resource(void *buffer, std::size_t bytes)
        : zone_(detail::checked(snug_zone_create_in(buffer, bytes)))
    {
    }

    zone_resource(const zone_resource &) = delete;
    zone_resource &operator=(const zone_resource &) = delete;

    ~zone_resource() override
    {
        snug_zone_destroy(zone_);
    }

    snug_zone *get() const noexcept
    {
        return zone_;
    }

  private:
    void *do_allocate(std::size_t size, std::size_t align) override
    {
        return detail::checked(snug_zone_aligned_alloc(zone_, align, size));
    }

    void do_deallocate(void *block, std::size_t, std::size_t) override
    {
        snug_zone_free(zone_, block);
    }

    bool do_is_equal(const std::pmr::memory_resource &other) const noexcept override
    {
        return this == &other;
    }

    snug_zone *zone_;
};

} // namespace snug

#endif
