// snug's pool against boost::pool, and against aligned_alloc and free in each library named on the
// command line. An operation is an allocation, a first write and a free.
#include "table.hpp"

#include <boost/pool/pool.hpp>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <err.h>
#include <filesystem>
#include <random>
#include <snug/pool.h>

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
double time_workload(const Workload &workload)
{
    const Pool pool{workload.size};
    std::vector<void *> slots(workload.slots);
    double time = 0;
    if (workload.random) {
        std::vector<uint32_t> victims(std::max<size_t>(4096, slots.size()));
        std::minstd_rand random(1);
        for (uint32_t &victim : victims)
            victim = static_cast<uint32_t>(random() % slots.size());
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
    pool.destroy();
    return time;
}

template <class Pool>
Timings run()
{
    Timings timings;
    for (const Workload &workload : workloads)
        timings.push_back(time_workload<Pool>(workload));
    return timings;
}

// A peer has to be preloaded, so this program runs itself and reads back the timings.
constexpr const char *peer_variable = "SNUG_BENCH_PEER";

Timings run_peer(const std::string &library)
{
    setenv(peer_variable, library.c_str(), 1);
    FILE *child = popen("LD_PRELOAD=$SNUG_BENCH_PEER exec /proc/$PPID/exe", "r");
    Timings timings(std::size(workloads));
    if (!child || fread(timings.data(), sizeof(double), timings.size(), child) != timings.size() ||
        pclose(child) != 0)
        errx(EXIT_FAILURE, "could not time %s", library.c_str());
    return timings;
}

std::string file_name(const char *path)
{
    return std::filesystem::path(path).filename();
}

void run_as_peer(const char *library)
{
    Dl_info owner;
    if (!dladdr(dlsym(RTLD_DEFAULT, "aligned_alloc"), &owner) ||
        file_name(owner.dli_fname) != file_name(library))
        errx(EXIT_FAILURE, "%s does not provide aligned_alloc", library);
    const Timings timings = run<Heap>();
    fwrite(timings.data(), sizeof(double), timings.size(), stdout);
}

} // namespace

int main(int argc, char **argv)
{
    if (const char *library = getenv(peer_variable)) {
        run_as_peer(library);
        return EXIT_SUCCESS;
    }

    std::vector<Contender> contenders = {{"snug", run<Snug>}, {"boost::pool", run<Boost>}};
    std::vector<Ratio> ratios = {{"Lead over boost::pool", 1, 2}};
    for (int i = 1; i < argc; i++) {
        const std::string name = file_name(argv[i]);
        contenders.push_back({name.substr(0, name.find('.')), [=] { return run_peer(argv[i]); }});
    }
    if (argc > 1)
        ratios.push_back({"Lead over the peers", 2, contenders.size()});
    print_table("ns an allocation and a free", workloads, contenders, ratios);
}
