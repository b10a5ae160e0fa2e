// snug's zone against TLSF and o1heap, each a shared library that may be named on the command line:
//
//   zone [LIBRARY...]
//
// Every contender is called through a pointer, and gets the same buffer and the same requests.
#include "compare.hpp"

#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <err.h>
#include <memory>
#include <snug/zone.h>

namespace
{

constexpr size_t KiB = 1024, MiB = KiB * KiB;

enum class Pattern { replace, burst, resize };

// Sizes and alignments are drawn with each doubling equally likely.
struct Workload {
    const char *name;
    size_t buffer, least, most, least_align, most_align;
    Pattern pattern;
};

constexpr Workload workloads[] = {
    {"16 KiB: 8 to 128 B", 16 * KiB, 8, 128, 1, 1, Pattern::replace},
    {"64 KiB: 16 B to 1 KiB", 64 * KiB, 16, KiB, 1, 1, Pattern::replace},
    {"1 MiB: 8 to 256 B", MiB, 8, 256, 1, 1, Pattern::replace},
    {"1 MiB: 16 B to 2 KiB", MiB, 16, 2 * KiB, 1, 1, Pattern::replace},
    {"1 MiB: 16 to 512 B, in bursts", MiB, 16, 512, 1, 1, Pattern::burst},
    {"1 MiB: 16 B to 1 KiB, resized", MiB, 16, KiB, 1, 1, Pattern::resize},
    {"32 MiB: 16 B to 1 KiB", 32 * MiB, 16, KiB, 1, 1, Pattern::replace},
    {"32 MiB: 16 B to 32 KiB", 32 * MiB, 16, 32 * KiB, 1, 1, Pattern::replace},
    {"64 KiB: 16 to 512 B at 32", 64 * KiB, 16, 512, 32, 32, Pattern::replace},
    {"1 MiB: 16 B to 2 KiB at 64", MiB, 16, 2 * KiB, 64, 64, Pattern::replace},
    {"32 MiB: 64 B to 8 KiB at 16 to 4096", 32 * MiB, 64, 8 * KiB, 16, 4096, Pattern::replace},
};

struct Request {
    uint32_t size, align;
};

Request draw(const Workload &workload, uint64_t *seed)
{
    const double range = static_cast<double>(workload.most) / static_cast<double>(workload.least);
    const double size =
        static_cast<double>(workload.least) * std::pow(range, random_stratum(seed, 0, 1));
    const auto doublings =
        static_cast<uint32_t>(__builtin_ctzl(workload.most_align / workload.least_align));
    return {static_cast<uint32_t>(size),
            static_cast<uint32_t>(workload.least_align << random_below(seed, doublings + 1))};
}

template <class Function, class Other>
Function *as(Other *function)
{
    return reinterpret_cast<Function *>(reinterpret_cast<void (*)()>(function));
}

// The three libraries' calls differ only in the type of the handle.
struct Allocator {
    using Create = void *(void *, size_t);
    using Alloc = void *(void *, size_t);
    using AlignedAlloc = void *(void *, size_t, size_t);
    using Realloc = void *(void *, void *, size_t);
    using Free = void(void *, void *);

    std::string name;
    Create *create;
    Alloc *alloc;
    AlignedAlloc *aligned_alloc; // or else padded, as its users must
    Realloc *realloc;            // or else copied
    Free *free;
    void (*destroy)(void *) = nullptr;
};

Allocator snug(const char *name, Allocator::Create *create)
{
    return {name,
            create,
            as<Allocator::Alloc>(snug_zone_alloc),
            as<Allocator::AlignedAlloc>(snug_zone_aligned_alloc),
            as<Allocator::Realloc>(snug_zone_realloc),
            as<Allocator::Free>(snug_zone_free),
            as<void(void *)>(snug_zone_destroy)};
}

Allocator load(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        errx(EXIT_FAILURE, "%s", dlerror());
    const auto find = [=](const char *name) {
        return reinterpret_cast<void (*)()>(dlsym(library, name));
    };
    if (find("tlsf_create_with_pool"))
        return {"TLSF",
                as<Allocator::Create>(find("tlsf_create_with_pool")),
                as<Allocator::Alloc>(find("tlsf_malloc")),
                as<Allocator::AlignedAlloc>(find("tlsf_memalign")),
                as<Allocator::Realloc>(find("tlsf_realloc")),
                as<Allocator::Free>(find("tlsf_free"))};
    if (find("o1heapInit"))
        return {"o1heap",
                as<Allocator::Create>(find("o1heapInit")),
                as<Allocator::Alloc>(find("o1heapAllocate")),
                nullptr,
                nullptr,
                as<Allocator::Free>(find("o1heapFree"))};
    errx(EXIT_FAILURE, "%s is neither TLSF nor o1heap", path);
}

struct Block {
    void *start;
    size_t size;
};

// One allocator, in a buffer whose pages are all present.
class Heap
{
  public:
    Heap(const Allocator &allocator, size_t bytes) : calls_(allocator)
    {
        alignas(4096) static char buffer[32 * MiB];
        handle_ = calls_.create(std::memset(buffer, 0, bytes), bytes);
    }
    Heap(const Heap &) = delete;
    Heap &operator=(const Heap &) = delete;
    ~Heap()
    {
        if (calls_.destroy)
            calls_.destroy(handle_);
    }

    Block take(Request request)
    {
        constexpr size_t o1heap_align = 4 * sizeof(void *);
        const size_t padding = request.align > o1heap_align ? request.align - o1heap_align : 0;
        return touch(request.align > 1 && calls_.aligned_alloc
                         ? calls_.aligned_alloc(handle_, request.align, request.size)
                         : calls_.alloc(handle_, request.size + padding),
                     request.size);
    }
    void give(Block block)
    {
        calls_.free(handle_, block.start);
    }
    Block resize(Block block, Request request)
    {
        if (calls_.realloc)
            return touch(calls_.realloc(handle_, block.start, request.size), request.size);
        const Block moved = take(request);
        if (moved.start && block.start)
            std::memcpy(moved.start, block.start, std::min(block.size, moved.size));
        give(block);
        return moved;
    }

    bool refused = false;

  private:
    Block touch(void *start, size_t size)
    {
        if (start)
            *static_cast<char *>(start) = 1;
        else
            refused = true;
        return {start, size};
    }

    Allocator calls_;
    void *handle_;
};

// Too long a trace for the processor to learn its branches.
constexpr size_t trace_length = 200'000;

// The blocks fill a fifth of the buffer, which every contender can hold on every workload.
double time_workload(const Allocator &allocator, const Workload &workload)
{
    uint64_t seed = random_seed(1, 0);
    Heap heap(allocator, workload.buffer);
    std::vector<Block> blocks;
    for (size_t live = 0; live < workload.buffer / 5; live += blocks.back().size)
        blocks.push_back(heap.take(draw(workload, &seed)));

    std::vector<std::pair<uint32_t, Request>> trace(trace_length);
    for (auto &step : trace)
        step = {random_below(&seed, static_cast<uint32_t>(blocks.size())), draw(workload, &seed)};
    if (workload.pattern == Pattern::burst)
        trace.resize(trace.size() - trace.size() % blocks.size());

    const double time = time_passes(trace.size(), [&] {
        if (workload.pattern == Pattern::burst) {
            for (auto step = trace.begin(); step != trace.end();) {
                for (const Block &block : blocks)
                    heap.give(block);
                for (Block &block : blocks)
                    block = heap.take(step++->second);
            }
        } else if (workload.pattern == Pattern::resize) {
            for (const auto &[victim, request] : trace)
                blocks[victim] = heap.resize(blocks[victim], request);
        } else {
            for (const auto &[victim, request] : trace) {
                heap.give(blocks[victim]);
                blocks[victim] = heap.take(request);
            }
        }
    });
    return heap.refused ? NAN : time;
}

// The share of the buffer that is live at the first refusal, when 55% of the calls allocate and the
// rest free (or resize) a block at random. Bursts only allocate.
double fill_workload(const Allocator &allocator, const Workload &workload, uint64_t seed)
{
    Heap heap(allocator, workload.buffer);
    std::vector<Block> blocks;
    size_t live = 0, before = 0;
    while (!heap.refused) {
        before = live;
        if (blocks.empty() || workload.pattern == Pattern::burst || random_below(&seed, 100) < 55) {
            blocks.push_back(heap.take(draw(workload, &seed)));
            live += blocks.back().size;
            continue;
        }
        Block &victim = blocks[random_below(&seed, static_cast<uint32_t>(blocks.size()))];
        live -= victim.size;
        if (workload.pattern == Pattern::resize) {
            victim = heap.resize(victim, draw(workload, &seed));
            live += victim.size;
        } else {
            heap.give(victim);
            victim = blocks.back();
            blocks.pop_back();
        }
    }
    return 100 * static_cast<double>(before) / static_cast<double>(workload.buffer);
}

} // namespace

int main(int argc, char **argv)
{
    std::vector<Allocator> allocators = {
        snug("snug",
             [](void *buffer, size_t bytes) -> void * {
                 return snug_zone_create_in(buffer, bytes);
             }),
        snug("snug, growing",
             [](void *, size_t limit) -> void * { return snug_zone_create(limit); }),
    };
    std::vector<Ratio> leads;
    for (int i = 1; i < argc; i++) {
        allocators.push_back(load(argv[i]));
        leads.push_back(
            {"Lead over " + allocators.back().name, allocators.size() - 1, allocators.size()});
    }

    std::vector<Column<Workload>> times, fills;
    for (const Allocator &allocator : allocators) {
        times.push_back({allocator.name, [&](const Workload &workload) {
                             return time_workload(allocator, workload);
                         }});
        fills.push_back({allocator.name, [&, run = 0U](const Workload &workload) mutable {
                             return fill_workload(allocator, workload, random_seed(2, run++));
                         }});
    }
    compare("ns a free and an allocation", "", workloads, times, leads);
    std::puts("");
    compare("Live at the first refusal", "%", workloads, fills, {});
}
