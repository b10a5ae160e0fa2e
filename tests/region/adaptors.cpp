// snug.hpp.
#include "region.h"

#include <list>
#include <map>
#include <snug.hpp>
#include <string>
#include <unordered_map>
#include <vector>

namespace
{

template <class Exception, class Action>
bool throws(Action action)
{
    try {
        action();
    } catch (const Exception &) {
        return true;
    }
    return false;
}

struct alignas(256) Wide {
    int value;
};

struct Tree {
    std::vector<Tree, snug::allocator<Tree>> children;
};

} // namespace

Test(adaptors, a_vector_stays_aligned_as_it_grows)
{
    std::vector<float, snug::allocator<float, 4096>> samples;
    for (int i = 0; i < 5000; i++) {
        samples.push_back(1);
        cr_assert(snug_pointer_is_aligned(4096, samples.data()));
    }
    cr_assert(snug_size(samples.data()) >= samples.capacity() * sizeof(float));
}

Test(adaptors, the_allocator_rebinds_and_respects_the_type)
{
    std::list<Wide, snug::allocator<Wide, 32>> list(3);
    for (const Wide &wide : list)
        cr_assert(snug_pointer_is_aligned(256, &wide));
    cr_assert((snug::allocator<int, 32>(list.get_allocator()) == list.get_allocator()));

    Tree tree;
    tree.children.resize(2);
    cr_assert(snug_size(tree.children.data()) > 0);
}

Test(adaptors, failures_throw)
{
    char buffer[256];
    cr_assert(
        throws<std::bad_alloc>([] { (void)snug::allocator<Wide>().allocate(SIZE_MAX / 256 + 2); }));
    cr_assert(throws<std::bad_alloc>([&] { snug::arena_resource(buffer, 1); }));
    cr_assert(throws<std::invalid_argument>([] { snug::pool_resource(3, 8); }));

    snug::arena_resource arena(buffer, sizeof buffer);
    cr_assert(throws<std::bad_alloc>([&] { (void)arena.allocate(sizeof buffer); }));
    cr_assert(lies_in(arena.allocate(16), 16, buffer, sizeof buffer));
}

Test(adaptors, containers_live_in_an_arena)
{
    snug::arena_resource arena, other;
    {
        std::pmr::map<int, std::pmr::string> names(&arena);
        for (int i = 0; i < 100; i++)
            names[i].assign(100, 'x');
        const std::pmr::vector<Wide> wides(3, &arena);
        cr_assert(snug_pointer_is_aligned(256, wides.data()));
    }
    cr_assert(snug_arena_get_stats(arena.get()).asked_bytes > 10000);
    arena.reset();
    cr_assert(snug_arena_get_stats(arena.get()).asked_bytes == 0);
    cr_assert(arena.is_equal(arena) && !arena.is_equal(other));
}

Test(adaptors, nodes_live_in_a_pool_and_buckets_upstream)
{
    snug::arena_resource upstream;
    snug::pool_resource pool(8, 24, {}, &upstream);
    {
        std::pmr::unordered_map<int, int> squares(&pool);
        for (int i = 0; i < 1000; i++)
            squares[i] = i * i;
        cr_assert(snug_pool_get_stats(pool.get()).live_slots == 1000);
        cr_assert(snug_arena_get_stats(upstream.get()).asked_bytes >= 1000 * sizeof(void *));
    }
    cr_assert(snug_pool_get_stats(pool.get()).live_slots == 0);
    cr_assert(snug_pointer_is_aligned(256, pool.allocate(8, 256)));
}

Test(adaptors, a_pool_in_a_buffer_never_leaves_it)
{
    char buffer[SNUG_POOL_BUFFER_SIZE(8, 512, 1)];
    snug::pool_resource pool(buffer, sizeof buffer, 8, 512);
    cr_assert(throws<std::bad_alloc>([&] { (void)pool.allocate(513, 8); }));
    cr_assert(lies_in(pool.allocate(512, 8), 512, buffer, sizeof buffer));
    cr_assert(throws<std::bad_alloc>([&] { (void)pool.allocate(1, 1); }));
}
