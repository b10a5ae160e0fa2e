#include "profile/table.h"

#include <errno.h>
#include <snug/align.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/stat.h>

enum { RECORD_ALIGN = 8, MEBIBYTE = 1 << 20 };

/* Only the pages in use take memory. */
static uint32_t capacity_for(struct profile_options options)
{
    return (options.has_stacks ? 16U : 2U) * (options.is_for_tree ? 16U : 1U) * MEBIBYTE;
}

static void *attach_segment(int segment, int flags)
{
    void *memory = shmat(segment, nullptr, flags);
    return memory == (void *)-1 ? nullptr : memory;
}

static void *create_segment(size_t bytes, int *segment)
{
    *segment = shmget(IPC_PRIVATE, bytes, SHM_NORESERVE | S_IRUSR | S_IWUSR);
    if (*segment < 0)
        return nullptr;
    void *memory = attach_segment(*segment, 0);
    shmctl(*segment, IPC_RMID, nullptr);
    return memory;
}

static void *map_private(size_t bytes)
{
    void *memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? nullptr : memory;
}

/* Either a core dump or a huge page would make the unused part resident. */
static struct profile_table *kept_sparse(struct profile_table *table, size_t bytes)
{
    madvise(table, bytes, MADV_DONTDUMP);
    madvise(table, bytes, MADV_NOHUGEPAGE);
    return table;
}

struct profile_table *profile_table_create(struct profile_options options, int *segment)
{
    uint32_t bytes = capacity_for(options);
    struct profile_table *table = segment ? create_segment(bytes, segment) : map_private(bytes);
    if (!table)
        return nullptr;
    *kept_sparse(table, bytes) = (struct profile_table){
        .magic = PROFILE_MAGIC,
        .bytes = bytes,
        .interval = options.interval,
        .has_stacks = options.has_stacks,
        .has_histogram = options.has_histogram,
        .is_for_tree = options.is_for_tree,
        .used = sizeof *table + (options.has_histogram ? sizeof(struct histogram) : 0),
    };
    return table;
}

struct profile_table *profile_table_attach(int segment, bool is_writable)
{
    struct shmid_ds status;
    if (shmctl(segment, IPC_STAT, &status))
        return nullptr;
    struct profile_table *table = attach_segment(segment, is_writable ? 0 : SHM_RDONLY);
    if (!table)
        return nullptr;
    if (!(status.shm_perm.mode & (S_IRWXG | S_IRWXO)) &&
        profile_table_is_valid(table, status.shm_segsz))
        return kept_sparse(table, table->bytes);
    shmdt(table);
    errno = EINVAL;
    return nullptr;
}

void profile_table_detach(struct profile_table *table, bool is_private)
{
    if (is_private)
        munmap(table, table->bytes);
    else
        shmdt(table);
}

bool profile_table_is_valid(const struct profile_table *table, size_t bytes)
{
    return bytes >= sizeof *table && table->magic == PROFILE_MAGIC && table->bytes <= bytes &&
           table->interval > 0 && table->interval <= PROFILE_LARGEST_INTERVAL;
}

uint32_t profile_table_append(struct profile_table *table, size_t bytes)
{
    uint32_t length = (uint32_t)SNUG_ALIGN_UP(RECORD_ALIGN, bytes), offset = table->used;
    while (profile_table_at(table, offset, length))
        if (atomic_compare_exchange_weak(&table->used, &offset, offset + length))
            return offset;
    table->has_overflowed = true;
    return 0;
}

void *profile_table_at(const struct profile_table *table, uint32_t offset, size_t bytes)
{
    bool is_inside = offset >= sizeof *table && offset % RECORD_ALIGN == 0 &&
                     offset <= table->bytes && bytes <= table->bytes - offset;
    return is_inside ? (void *)((uintptr_t)table + offset) : nullptr;
}

struct histogram *profile_table_histogram(const struct profile_table *table)
{
    return table->has_histogram ? profile_table_at(table, sizeof *table, sizeof(struct histogram))
                                : nullptr;
}

/* A link that does not lead backwards could close a loop. */
static void *follow(const struct profile_table *table, const void *from, uint32_t to, size_t bytes)
{
    char *record = profile_table_at(table, to, bytes);
    return record && (!from || record < (const char *)from) ? record : nullptr;
}

const struct profile_process *profile_next_process(const struct profile_table *table,
                                                   const struct profile_process *process)
{
    if (process && !table->is_for_tree)
        return nullptr;
    return follow(table, process, process ? process->older : table->newest_process,
                  sizeof *process);
}

struct profile_site *profile_next_site(const struct profile_table *table,
                                       const struct profile_process *process,
                                       const struct profile_site *site)
{
    uint32_t offset = site ? site->older : process->newest_site;
    const struct profile_site *next = follow(table, site, offset, sizeof *next);
    if (!next || next->depth > PROFILE_MOST_FRAMES)
        return nullptr;
    return profile_table_at(table, offset, sizeof *next + next->depth * sizeof *next->frames);
}

const struct profile_process *profile_largest_process(const struct profile_table *table)
{
    const struct profile_process *largest = nullptr;
    for (const struct profile_process *each = nullptr; (each = profile_next_process(table, each));)
        if (!largest || each->peak >= largest->peak)
            largest = each;
    return largest;
}

const struct profile_module *profile_module_of(const struct profile_table *table,
                                               struct profile_frame frame)
{
    const struct profile_module *module = profile_table_at(table, frame.module, sizeof *module);
    bool is_whole = module && module->build_id_bytes <= PROFILE_LONGEST_BUILD_ID &&
                    memchr(module->path, '\0', table->bytes - frame.module - sizeof *module);
    return is_whole ? module : nullptr;
}

const struct profile_figures *profile_site_peak(const struct profile_process *process,
                                                const struct profile_site *site)
{
    return site->saved_for == process->peaks ? &site->saved : &site->live;
}

void profile_figures_add(struct profile_figures *sum, const struct profile_figures *part,
                         int64_t times)
{
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        sum->of[i] += part->of[i] * (uint64_t)times;
}
