#include "profile/recorder.h"

#include "platform/keep_errno.h"
#include "platform/os.h"
#include "profile/backtrace.h"
#include "profile/map.h"
#include "profile/object.h"
#include "profile/resident.h"
#include "profile/sampler.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

/* Measuring holds the whole heap still, so it waits for some time or for a large change. */
enum { MEASURING_MILLISECONDS = 100, PEAK_SHARE = 16, CHANGE_SHARE = 2 };
#define LEAST_PEAK_RISE (256 * KIB)
#define LEAST_CHANGE (16 * MIB)

/* Sites and modules are told apart by a 64-bit hash alone: a table holds too few for a collision.
 */
struct indexed_record {
    uint64_t hash;
    uint32_t offset;
};

PROCESS_WIDE struct recorder {
    struct lock lock;
    struct recorder_heap heap;
    struct profile_table *table;
    struct profile_process *process;
    struct profile_map records, blocks;
    /* The kernel zeroes this in a child, even of a fork that runs no handlers. */
    bool *is_same_process;
    pid_t pid;
    bool has_enrolled;
    /* A child needs these as they were at the fork, when the parent has moved on. */
    uint32_t newest_site, end;
    /* The live bytes at the last measurement, and at the one that was nearest the peak. */
    uint64_t measured_live, measured_peak;
    uint32_t measured_at;
} snug_private_recorder;

static struct recorder *const recorder = &snug_private_recorder;

static void *append(size_t bytes, uint32_t *offset)
{
    *offset = profile_table_append(recorder->table, bytes);
    if (*offset)
        recorder->end = recorder->table->used;
    return profile_table_at(recorder->table, *offset, bytes);
}

/* Not argv[0], which servers overwrite to show their state in ps. */
static const char *program_name(void)
{
    const char *path = (const char *)getauxval(AT_EXECFN), *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void describe_process(struct profile_process *process)
{
    *process = (struct profile_process){.newest_site = recorder->newest_site,
                                        .pid = (uint32_t)recorder->pid,
                                        .min_align = (uint32_t)recorder->heap.min_align};
    snprintf(process->name, sizeof process->name, "%.100s", program_name());
}

/* Links must lead backwards, so a record that another has overtaken is given up for a new one. */
static bool enrol(void)
{
    struct profile_table *table = recorder->table;
    if (recorder->has_enrolled || !table)
        return recorder->process;
    recorder->has_enrolled = true;
    sampler_seed(table->process_count++);
    uint32_t offset, older;
    do {
        older = table->newest_process;
        if (!(recorder->process = append(sizeof *recorder->process, &offset)))
            return false;
        describe_process(recorder->process);
        recorder->process->older = older;
    } while (!atomic_compare_exchange_strong(&table->newest_process, &older, offset));
    return true;
}

static struct profile_site *site_at(uint32_t offset)
{
    return profile_table_at(recorder->table, offset, sizeof(struct profile_site));
}

static size_t bytes_at(size_t align, const struct recorded_block *block)
{
    size_t bytes = recorder->heap.good_size(align, block->asked);
    return bytes < block->given ? bytes : block->given;
}

/* Room that realloc leaves for growth counts as rounding, since any alignment would have it. */
static struct profile_figures cost_of(const struct recorded_block *block, size_t align)
{
    struct profile_figures cost = {{[FIGURE_BLOCKS] = 1, [FIGURE_BYTES] = block->given}};
    align = align > recorder->heap.min_align ? align : recorder->heap.min_align;
    if (align > PROFILE_DEFAULT_ALIGN) {
        size_t aligned = bytes_at(align, block);
        cost.of[FIGURE_ALIGNMENT_WASTE] = aligned - bytes_at(PROFILE_DEFAULT_ALIGN, block);
        cost.of[FIGURE_HALVING_SAVES] = aligned - bytes_at(align / 2, block);
    }
    cost.of[FIGURE_ROUNDING_WASTE] = block->given - block->asked - cost.of[FIGURE_ALIGNMENT_WASTE];
    return cost;
}

#define STORE(counter, value) atomic_store_explicit(&(counter), value, memory_order_relaxed)

enum change { REMOVED, RESTORED, ADDED };

static void account(const struct recorded_block *block, enum change change)
{
    struct profile_process *process = recorder->process;
    struct profile_site *site = site_at(block->site);
    struct profile_figures cost = cost_of(block, (size_t)site->align);
    int64_t blocks = change == REMOVED ? -(int64_t)block->weight : block->weight;
    if (site->saved_for != process->peaks) {
        site->saved = site->live;
        site->saved_for = process->peaks;
    }
    profile_figures_add(&site->live, &cost, blocks);
    if (change == ADDED) {
        profile_figures_add(&site->allocated, &cost, blocks);
        STORE(process->samples, process->samples + 1);
    }
    STORE(process->live, process->live + (uint64_t)blocks * block->given);
    if (process->live > process->peak) {
        STORE(process->peak, process->live);
        STORE(process->peaks, process->peaks + 1);
    }
}

static void keep(const struct recorded_block *block, enum change change)
{
    if (block->site && profile_map_add(&recorder->blocks, block))
        account(block, change);
    else
        recorder->table->has_overflowed = true;
    STORE(recorder->process->index_bytes,
          profile_map_bytes(&recorder->blocks) + profile_map_bytes(&recorder->records));
}

/* The parent goes on changing its figures, but not its stacks. So the child copies those, and
 * counts again the blocks that it was left. */
static void inherit_sites(const struct profile_table *parents)
{
    struct profile_table *table = recorder->table;
    uint32_t start = table->used;
    memcpy((char *)table + start, (const char *)parents + start, recorder->end - start);
    table->used = recorder->end;
    struct profile_process *process = profile_table_at(table, start, sizeof *process);
    describe_process(recorder->process = process);
    for (struct profile_site *site = NULL; (site = profile_next_site(table, process, site));)
        memset(site, 0, offsetof(struct profile_site, align));
    for (void *block = NULL; (block = profile_map_next(&recorder->blocks, block));)
        account(block, RESTORED);
    table->process_count = 1;
    table->has_overflowed = parents->has_overflowed;
    table->newest_process = start;
}

/* In a tree's table and in a report, the parent answers for the blocks that it allocated. */
static void leave_parent(void)
{
    KEEP_ERRNO;
    struct profile_table *parents = recorder->table;
    *recorder->is_same_process = true;
    recorder->pid = getpid();
    recorder->measured_live = recorder->measured_peak = 0;
    if (parents && !parents->is_for_tree) {
        struct profile_options options = {parents->interval, parents->has_stacks,
                                          parents->has_histogram, false};
        recorder->table = profile_table_create(options, options.has_stacks ? &(int){0} : NULL);
        bool inherits = recorder->table && options.has_stacks;
        if (inherits)
            inherit_sites(parents);
        profile_table_detach(parents, !options.has_stacks);
        if (inherits)
            return;
    }
    profile_map_clear(&recorder->records);
    profile_map_clear(&recorder->blocks);
    recorder->process = NULL;
    recorder->has_enrolled = false;
    recorder->newest_site = 0;
}

static void enter(void)
{
    lock_acquire(&recorder->lock);
    if (SNUG_UNLIKELY(!*recorder->is_same_process))
        leave_parent();
}

void recorder_unlock(void)
{
    lock_release(&recorder->lock);
}

/* Both are for a measurement that is about to be made. A peak is only known to be one when the
 * first block goes, by which time the program has also touched its blocks. */
static bool is_at_new_peak(void)
{
    uint64_t live = recorder->process->live, last = recorder->measured_peak;
    return live == recorder->process->peak && live > last + last / PEAK_SHARE + LEAST_PEAK_RISE;
}

static bool is_stale(void)
{
    uint64_t live = recorder->process->live, last = recorder->measured_live;
    uint64_t less = live < last ? live : last, change = live + last - 2 * less;
    return change > less / CHANGE_SHARE + LEAST_CHANGE ||
           os_milliseconds() - recorder->measured_at >= MEASURING_MILLISECONDS;
}

/* With the lock held, which it releases. `live` is the estimate that goes with the heap's state. */
static void measure_and_unlock(uint64_t live)
{
    KEEP_ERRNO;
    struct profile_process *process = recorder->process;
    bool is_peak = live >= recorder->measured_peak;
    struct profile_memory memory = {
        .profiler = process->index_bytes + (recorder->table->is_for_tree ? 0 : recorder->end),
        .milliseconds = recorder->measured_at = os_milliseconds(),
    };
    recorder->measured_live = live;
    recorder->measured_peak = is_peak ? live : recorder->measured_peak;
    recorder_unlock();

    recorder->heap.measure(&memory);
    memory.resident = resident_bytes("/proc/self/status", RESIDENT_NOW);
    enter();
    process->latest = memory;
    if (is_peak)
        process->near_peak = memory;
    recorder_unlock();
}

void recorder_measure(void)
{
    enter();
    if (recorder->table && recorder->table->has_stacks && enrol())
        measure_and_unlock(recorder->process->live);
    else
        recorder_unlock();
}

static uint32_t find_record(uint64_t hash)
{
    const struct indexed_record *known = profile_map_find(&recorder->records, hash | 1);
    return known ? known->offset : 0;
}

static void *add_record(uint64_t hash, size_t bytes, uint32_t *offset)
{
    void *record = append(bytes, offset);
    if (record)
        profile_map_add(&recorder->records, &(struct indexed_record){hash | 1, *offset});
    return record;
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count)
{
    for (size_t done = 0; done < count; done += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + done,
               count - done < sizeof word ? count - done : sizeof word);
        hash = profile_hash(hash, word);
    }
    return hash;
}

/* Apart, so that only a new module takes a path's worth of the program's stack. */
__attribute__((noinline)) static uint32_t add_module(const struct loaded_object *object,
                                                     uint64_t hash)
{
    char path[PATH_MAX];
    uint32_t offset;
    object_path(object, path);
    size_t path_bytes = strlen(path) + 1;
    struct profile_module *module = add_record(hash, sizeof *module + path_bytes, &offset);
    if (!module)
        return 0;
    memcpy(module->path, path, path_bytes);
    if (object->build_id && object->build_id_bytes <= sizeof module->build_id) {
        module->build_id_bytes = (uint8_t)object->build_id_bytes;
        memcpy(module->build_id, object->build_id, object->build_id_bytes);
    }
    return offset;
}

/* By name and build, since another library may be loaded where this one was. */
static uint32_t module_for(const struct loaded_object *object)
{
    uint64_t hash = hash_bytes(UINT64_MAX, object->build_id, object->build_id_bytes);
    hash = object->name ? hash_bytes(hash, object->name, strlen(object->name)) : hash;
    enter();
    uint32_t module = find_record(hash);
    if (!module && enrol())
        module = add_module(object, hash);
    recorder_unlock();
    return module;
}

struct stack {
    size_t depth;
    struct profile_frame frames[PROFILE_MOST_FRAMES];
};

/* A table that is filling up takes shorter stacks, so that a late leak still gets a name. */
static size_t allowed_depth(struct profile_table *table)
{
    uint32_t room = table->bytes - table->used;
    if (room > table->bytes / 2)
        return PROFILE_MOST_FRAMES;
    table->has_overflowed = true;
    return room > table->bytes / 8 ? 8 : 2;
}

static void capture(struct stack *stack, const void *caller, size_t most)
{
    uintptr_t calls[PROFILE_MOST_FRAMES];
    struct loaded_object object = {0};
    uint32_t module = 0;
    stack->depth = backtrace_take(caller, calls, most);
    for (size_t i = 0; i < stack->depth; i++) {
        if (calls[i] - object.start >= object.bytes)
            module = object_find(calls[i], &object) ? module_for(&object) : 0;
        stack->frames[i] =
            (struct profile_frame){module, module ? (uint32_t)(calls[i] - object.bias) : 0};
    }
}

static uint32_t site_for(const struct stack *stack, size_t align)
{
    size_t frame_bytes = stack->depth * sizeof *stack->frames;
    uint64_t hash = hash_bytes(profile_hash(0, align), stack->frames, frame_bytes);
    uint32_t offset = find_record(hash);
    struct profile_site *site =
        offset ? NULL : add_record(hash, sizeof *site + frame_bytes, &offset);
    if (site) {
        site->align = align;
        site->depth = (uint32_t)stack->depth;
        memcpy(site->frames, stack->frames, frame_bytes);
        site->older = recorder->newest_site;
        recorder->process->newest_site = recorder->newest_site = offset;
    }
    return offset;
}

void recorder_add(struct recorded_block block, size_t align, const void *caller)
{
    KEEP_ERRNO;
    struct stack stack;
    stack.depth = 0;
    enter();
    bool has_stacks = enrol() && recorder->table->has_stacks;
    if (has_stacks) {
        size_t most = allowed_depth(recorder->table);
        recorder_unlock();
        capture(&stack, caller, most);
        enter();
    }
    if (recorder->process) {
        block.site = site_for(&stack, align);
        keep(&block, ADDED);
    }
    if (has_stacks && is_stale())
        measure_and_unlock(recorder->process->live);
    else
        recorder_unlock();
}

struct recorded_block recorder_remove(const void *block)
{
    enter();
    struct recorded_block *found = profile_map_find(&recorder->blocks, (uintptr_t)block);
    if (!found) {
        recorder_unlock();
        return (struct recorded_block){0};
    }
    struct recorded_block removed = *found;
    uint64_t live = recorder->process->live;
    bool is_due = recorder->table->has_stacks && (is_at_new_peak() || is_stale());
    profile_map_remove(&recorder->blocks, found);
    account(&removed, REMOVED);
    if (is_due)
        measure_and_unlock(live);
    else
        recorder_unlock();
    return removed;
}

void recorder_restore(struct recorded_block block)
{
    enter();
    keep(&block, RESTORED);
    recorder_unlock();
}

void recorder_count(size_t align, size_t asked, size_t given)
{
    struct histogram *histogram = recorder->table ? profile_table_histogram(recorder->table) : NULL;
    if (histogram)
        histogram_add(histogram, align, asked, given);
}

bool recorder_start(struct profile_table *table, struct recorder_heap heap)
{
    bool *is_same_process = os_map(0, 1);
    if (!is_same_process)
        return false;
    madvise(is_same_process, os_page_size(), MADV_WIPEONFORK);
    *is_same_process = true;
    recorder->is_same_process = is_same_process;
    recorder->heap = heap;
    recorder->table = table;
    recorder->records.entry_bytes = sizeof(struct indexed_record);
    recorder->blocks.entry_bytes = sizeof(struct recorded_block);
    recorder->pid = getpid();
    if (table->has_stacks)
        enrol();
    return true;
}

struct profile_table *recorder_lock(const struct profile_process **process)
{
    enter();
    *process = recorder->process;
    return recorder->table;
}

void recorder_with_lock(void (*act)(struct lock *))
{
    act(&recorder->lock);
}

/* An earlier handler may have allocated, and so left already. */
void recorder_leave_parent(void)
{
    if (recorder->table && (recorder->pid != getpid() || !*recorder->is_same_process))
        leave_parent();
}
