// snug's arena against APR pools, obstack and std::pmr::monotonic_buffer_resource. An operation is
// an allocation and a first write; a pass ends by freeing everything. Every contender is set up to
// keep its memory between passes, so none is charged for page faults.
#include "compare.hpp"

#include <apr_pools.h>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <memory_resource>
#include <obstack.h>
#include <snug/arena.h>
#include <utility>

#define obstack_chunk_alloc std::malloc
#define obstack_chunk_free std::free

namespace
{

constexpr size_t node_size = 32, most_size = 128, mixed_count = 1024;

struct Workload {
    const char *name;
    size_t blocks;
    bool mixed;
};

constexpr Workload workloads[] = {
    {"32 B, 16 KiB a pass", 512, false}, {"32 B, 1 MiB", 32 << 10, false},
    {"32 B, 64 MiB", 2 << 20, false},    {"8 to 128 B, 16 KiB", 220, true},
    {"8 to 128 B, 1 MiB", 14'000, true}, {"8 to 128 B, 64 MiB", 890'000, true},
};

struct Snug {
    snug_arena *arena;

    explicit Snug(size_t)
    {
        const snug_arena_options options = {0, 0, SNUG_ARENA_KEEP_ALL};
        arena = snug_arena_create(&options);
    }
    ~Snug()
    {
        snug_arena_destroy(arena);
    }
    auto allocator() const
    {
        return [arena = arena](size_t size) { return snug_arena_alloc(arena, size); };
    }
    void reset() const
    {
        snug_arena_reset(arena);
    }
};

// The bound on any arena: a pointer in a register, with no check and no statistics.
struct Bare {
    std::unique_ptr<char[]> buffer;

    explicit Bare(size_t bytes) : buffer(new char[bytes])
    {
    }
    auto allocator() const
    {
        return [next = buffer.get()](size_t size) mutable {
            return static_cast<void *>(std::exchange(next, next + SNUG_ALIGN_UP(16, size)));
        };
    }
    static void reset()
    {
    }
};

struct Apr {
    apr_pool_t *pool = nullptr;

    explicit Apr(size_t)
    {
        apr_pool_create(&pool, nullptr);
    }
    ~Apr()
    {
        apr_pool_destroy(pool);
    }
    auto allocator() const
    {
        return [pool = pool](size_t size) { return apr_palloc(pool, size); };
    }
    void reset() const
    {
        apr_pool_clear(pool);
    }
};

// One chunk holds a whole pass.
struct Obstack {
    obstack stack{};
    void *bottom;

    explicit Obstack(size_t bytes)
    {
        obstack_begin(&stack, static_cast<int>(bytes));
        bottom = obstack_alloc(&stack, 1);
    }
    ~Obstack()
    {
        obstack_free(&stack, nullptr);
    }
    auto allocator()
    {
        return
            [stack = &stack](size_t size) { return obstack_alloc(stack, static_cast<int>(size)); };
    }
    void reset()
    {
        obstack_free(&stack, bottom);
        bottom = obstack_alloc(&stack, 1);
    }
};

// Its initial buffer holds a whole pass. Containers reach a resource by a virtual call; through a
// final class, the compiler can inline it.
struct FinalResource final : std::pmr::monotonic_buffer_resource {
    using monotonic_buffer_resource::do_allocate;
    using monotonic_buffer_resource::monotonic_buffer_resource;
};

template <bool inlined>
struct Pmr {
    std::unique_ptr<char[]> buffer;
    FinalResource resource;

    explicit Pmr(size_t bytes) : buffer(new char[bytes]), resource(buffer.get(), bytes)
    {
    }
    auto allocator()
    {
        return [resource = &resource](size_t size) {
            return inlined ? resource->do_allocate(size, 16) : resource->allocate(size, 16);
        };
    }
    void reset()
    {
        resource.release();
    }
};

template <class Arena, class Size>
[[gnu::noinline]] void fill(Arena *arena, size_t blocks, Size size)
{
    auto allocate = opaque(arena)->allocator();
    for (size_t i = 0; i < blocks; i++)
        *opaque(static_cast<uint32_t *>(allocate(size(i)))) = 1;
    arena->reset();
}

template <class Arena>
double run(const Workload &workload)
{
    uint64_t seed = random_seed(1, 0);
    uint8_t sizes[mixed_count];
    for (uint8_t &size : sizes)
        size = static_cast<uint8_t>(8 + random_below(&seed, most_size - 7));

    Arena arena(workload.blocks * (workload.mixed ? most_size : node_size) + 4096);
    return time_passes(workload.blocks, [&] {
        if (workload.mixed)
            fill(&arena, workload.blocks, [&](size_t i) { return sizes[i % mixed_count]; });
        else
            fill(&arena, workload.blocks, [](size_t) { return node_size; });
    });
}

} // namespace

int main()
{
    apr_initialize();
    compare("ns an allocation", "", workloads,
            {{"snug", run<Snug>},
             {"APR", run<Apr>},
             {"obstack", run<Obstack>},
             {"pmr", run<Pmr<false>>},
             {"pmr, inlined", run<Pmr<true>>},
             {"bare pointer", run<Bare>}},
            {{"Lead over APR, obstack, pmr", 1, 4}, {"With pmr inlined", 1, 5}});
    apr_terminate();
}
