// snug's pool against boost::pool, and against aligned_alloc and free in other allocators:
//
//   pool [[NAME=]LIBRARY...]
//
// An operation is an allocation, a first write and a free. A second table is for threads that share
// objects: snug's heap against a pool behind a mutex.
#include "compare.hpp"

#include <boost/pool/pool.hpp>
#include <cstdlib>
#include <cstring>
#include <err.h>
#include <filesystem>
#include <future>
#include <mutex>
#include <snug/heap.h>
#include <snug/pool.h>

extern "C" {
#include "measure/artifact.h"
#include "measure/contenders.h"
}

namespace
{

struct Workload {
    const char *name;
    size_t size; // and alignment
    size_t slots;
    bool random; // replace live slots at random, or else allocate all and then free all
};

constexpr Workload workloads[] = {
    {"64 B, replace among 256", 64, 256, true},
    {"64 B, replace among 500,000", 64, 500'000, true},
    {"64 B, burst of 256", 64, 256, false},
    {"64 B, burst of 500,000", 64, 500'000, false},
    {"4 KiB, replace among 16", 4096, 16, true},
    {"4 KiB, replace among 8,192", 4096, 8192, true},
    {"4 KiB, burst of 8,192", 4096, 8192, false},
};

// Each is a handle, which the timed loops take by value.
struct Snug {
    snug_pool *pool;

    explicit Snug(size_t size) : pool(snug_pool_create(size, size, nullptr))
    {
    }
    void *allocate() const
    {
        return snug_pool_alloc(pool);
    }
    void free(void *slot) const
    {
        snug_pool_free(pool, slot);
    }
    void destroy() const
    {
        snug_pool_destroy(pool);
    }
};

// What snug's two checks on a free cost: the same pool, without them.
struct Unchecked : Snug {
    using Snug::Snug;

    void free(void *slot) const
    {
        auto *window = reinterpret_cast<snug_pool_window *>(pool);
        auto *link = static_cast<snug_pool_link *>(slot);
        link->next = window->freed;
        window->freed = link;
    }
};

// Its slots are aligned only as its blocks are, so those are page-aligned.
struct PageBlocks {
    using size_type = size_t;
    using difference_type = ptrdiff_t;

    static char *malloc(size_t size)
    {
        return static_cast<char *>(std::aligned_alloc(4096, SNUG_ALIGN_UP(4096, size)));
    }
    static void free(char *block)
    {
        std::free(block);
    }
};

struct Boost {
    boost::pool<PageBlocks> *pool;

    explicit Boost(size_t size) : pool(new boost::pool<PageBlocks>(size))
    {
    }
    void *allocate() const
    {
        return pool->malloc();
    }
    void free(void *slot) const
    {
        pool->free(slot);
    }
    void destroy() const
    {
        delete pool;
    }
};

struct Heap {
    size_t size;

    void *allocate() const
    {
        return std::aligned_alloc(size, size);
    }
    static void free(void *slot)
    {
        std::free(slot);
    }
    static void destroy()
    {
    }
};

struct SnugHeap {
    size_t size;

    void *allocate() const
    {
        return snug_aligned_alloc(size, size);
    }
    static void free(void *slot)
    {
        snug_free(slot);
    }
    static void destroy()
    {
    }
};

struct Locked : Snug {
    using Snug::Snug;
    static inline std::mutex mutex;

    void *allocate() const
    {
        const std::lock_guard guard(mutex);
        return Snug::allocate();
    }
    void free(void *slot) const
    {
        const std::lock_guard guard(mutex);
        Snug::free(slot);
    }
};

template <class Pool>
void *take(Pool pool)
{
    auto *slot = opaque(static_cast<uint32_t *>(pool.allocate()));
    *slot = 1;
    return slot;
}

// Keeps the compiler from cancelling a free against the allocation after it.
void barrier()
{
    asm volatile("" ::: "memory");
}

template <class Pool>
[[gnu::noinline]] void replace(Pool pool, void **slots, const uint32_t *victims, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        void **victim = &slots[victims[i]];
        pool.free(*victim);
        barrier();
        *victim = take(pool);
    }
}

template <class Pool>
[[gnu::noinline]] void take_all(Pool pool, void **slots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        slots[i] = take(pool);
}

template <class Pool>
[[gnu::noinline]] void free_all(Pool pool, void **slots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        pool.free(slots[i]);
}

template <class Pool>
double time_in(Pool pool, const Workload &workload)
{
    std::vector<void *> slots(workload.slots);
    double time = 0;
    if (workload.random) {
        std::vector<uint32_t> victims(std::max<size_t>(4096, slots.size()));
        uint64_t seed = random_seed(1, 0);
        for (uint32_t &victim : victims)
            victim = random_below(&seed, static_cast<uint32_t>(slots.size()));
        take_all(pool, slots.data(), slots.size());
        time = time_passes(victims.size(),
                           [&] { replace(pool, slots.data(), victims.data(), victims.size()); });
        free_all(pool, slots.data(), slots.size());
    } else {
        time = time_passes(slots.size(), [&] {
            take_all(pool, slots.data(), slots.size());
            free_all(pool, slots.data(), slots.size());
        });
    }
    return time;
}

template <class Pool>
double time_workload(const Workload &workload)
{
    const Pool pool{workload.size};
    const double time = time_in(pool, workload);
    pool.destroy();
    return time;
}

struct Crew {
    const char *name;
    size_t threads;
};

constexpr Crew crews[] = {{"one thread at work", 1}, {"two", 2}};

// The slowest thread's time on the first workload. None is the main thread, since the C library's
// mutex skips its atomic instructions until there is a second.
template <class Pool>
double time_crew(const Crew &crew)
{
    const Pool pool{workloads[0].size};
    std::vector<std::future<double>> threads(crew.threads);
    for (auto &thread : threads)
        thread = std::async(std::launch::async, time_in<Pool>, pool, workloads[0]);
    double time = 0;
    for (auto &thread : threads)
        time = std::max(time, thread.get());
    pool.destroy();
    return time;
}

// A peer has to be preloaded, so this program runs itself to time one workload.
constexpr const char *row_option = "--row";

double time_peer(const contender &peer, const Workload &workload)
{
    const std::string self = std::filesystem::read_symlink("/proc/self/exe");
    const std::string row = std::to_string(&workload - workloads);
    const char *const argv[] = {self.c_str(), row_option, row.c_str(), nullptr};
    trial run = {};
    run.argv = argv;
    outcome result = trial_run(&run, &peer);
    if (result.failure)
        errx(EXIT_FAILURE, "%s: %s", peer.name, result.failure);
    const double time = std::strtod(result.output, nullptr);
    outcome_clear(&result);
    return time;
}

} // namespace

int main(int argc, char **argv)
{
    if (argc == 3 && std::strcmp(argv[1], row_option) == 0) {
        const size_t row = std::strtoul(argv[2], nullptr, 10) % std::size(workloads);
        std::printf("%f\n", time_workload<Heap>(workloads[row]));
        return EXIT_SUCCESS;
    }

    artifact_use_build(BUILD_DIRECTORY);
    library_list libraries = {};
    for (int i = 1; i < argc; i++)
        library_list_add(&libraries, argv[i]);
    static contenders peers;
    contenders_add_libraries(&peers, &libraries);

    std::vector<Column<Workload>> columns = {{"snug", time_workload<Snug>},
                                             {"snug, unchecked", time_workload<Unchecked>},
                                             {"boost::pool", time_workload<Boost>}};
    std::vector<Ratio> ratios = {{"Lead over boost::pool", 2, 3}};
    for (size_t i = 0; i < peers.count; i++)
        columns.push_back({peers.list[i].name, [i](const Workload &workload) {
                               return time_peer(peers.list[i], workload);
                           }});
    if (peers.count > 0)
        ratios.push_back({"Lead over the rest", 3, columns.size()});
    compare("ns an allocation and a free", "", workloads, columns, ratios);
    std::puts("");
    compare(workloads[0].name, "", crews,
            {{"snug's heap", time_crew<SnugHeap>}, {"locked pool", time_crew<Locked>}},
            {{"Lead", 1, 2}});
}
