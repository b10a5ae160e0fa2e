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

std::string obituaries;

struct Mortal {
    Mortal(snug::arena_resource &arena, char letter) : name(letter)
    {
        if (letter == 'p')
            arena.make<Mortal>(arena, 'c');
        if (letter == '!')
            throw std::runtime_error("stillborn");
    }
    Mortal(const Mortal &) = delete;
    ~Mortal()
    {
        obituaries += name;
    }
    char name;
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

Test(adaptors, made_objects_are_destroyed_newest_first)
{
    {
        char buffer[512];
        snug::arena_resource arena(buffer, sizeof buffer, {});
        cr_assert(lies_in(arena.make<Mortal>(arena, 'a'), 1, buffer, sizeof buffer));
        cr_assert(throws<std::runtime_error>([&] { arena.make<Mortal>(arena, '!'); }));
        arena.make<const Mortal>(arena, 'p');
        const Wide *wide = snug::make<Wide>(arena.get(), 7);
        cr_assert(wide->value == 7 && snug_pointer_is_aligned(256, wide));
        cr_assert(arena.make<std::vector<int>>(3U, 9)->size() == 3);
        arena.reset();
        cr_assert(obituaries == "pca");
        arena.make<Mortal>(arena, 'z');
    }
    cr_assert(obituaries == "pcaz");
}

Test(adaptors, an_object_with_no_room_for_its_cleanup_is_destroyed_at_once)
{
    char buffer[512];
    snug::arena_resource arena(buffer, sizeof buffer);
    snug_mark last_but_one{}, last{};
    do
        last_but_one = std::exchange(last, snug_arena_mark(arena.get()));
    while (snug_arena_alloc(arena.get(), 16));
    snug_arena_rewind(arena.get(), last_but_one);
    cr_assert(throws<std::bad_alloc>([&] { arena.make<Mortal>(arena, 'a'); }));
    arena.reset();
    cr_assert(obituaries == "a");
}

Test(adaptors, containers_live_in_a_zone_and_reuse_it)
{
    static char buffer[64 * KIB];
    snug::zone_resource in_buffer(buffer, sizeof buffer), capped(sizeof buffer);
    for (snug::zone_resource *zone : {&in_buffer, &capped}) {
        std::pmr::map<int, std::pmr::vector<Wide>> lists(zone);
        for (int i = 0; i < 2000; i++) {
            lists[i].resize(3);
            cr_assert(snug_pointer_is_aligned(256, lists[i].data()));
            lists.erase(i - 10);
        }
        cr_assert(throws<std::bad_alloc>([&] { lists[0].resize(300); }));
        cr_assert(snug_zone_check(zone->get()));
    }
    cr_assert(capped.is_equal(capped) && !capped.is_equal(in_buffer));
}
