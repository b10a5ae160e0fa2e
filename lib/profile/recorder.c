#include "profile/recorder.h"

#include "platform/keep_errno.h"
#include "platform/os.h"
#include "profile/backtrace.h"
#include "profile/resident.h"
#include "profile/writer.h"

#include <sys/mman.h>
#include <unistd.h>

/* Measuring holds the whole heap still for some tens of microseconds. So it waits, unless the live
 * bytes have changed by a share of themselves, and even then a little. */
enum { USUAL_WAIT_MILLISECONDS = 100, LEAST_WAIT_MILLISECONDS = 8, CHANGE_SHARE = 16 };
constexpr size_t LEAST_PEAK_RISE = 256 * KIB;
constexpr size_t LEAST_CHANGE = 4 * MIB;

PROCESS_WIDE struct recorder {
    struct lock lock;
    struct recorder_heap heap;
    struct table_writer writer;
    struct profile_map blocks;
    /* The kernel zeroes this in a child, even of a fork that runs no handlers. */
    bool *is_same_process;
    pid_t pid;
    /* The live bytes at the last measurement, and at the one that was nearest the peak. */
    uint64_t measured_live, measured_peak;
    uint32_t measured_at;
} snug_private_recorder;

static struct recorder *const recorder = &snug_private_recorder;
static struct table_writer *const writer = &snug_private_recorder.writer;

static struct profile_site *site_at(uint32_t offset)
{
    return profile_table_at(writer->table, offset, sizeof(struct profile_site));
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
    struct profile_process *process = writer->process;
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
        writer->table->has_overflowed = true;
    STORE(writer->process->index_bytes,
          profile_map_bytes(&recorder->blocks) + profile_map_bytes(&writer->index));
}

static void leave_parent(void)
{
    KEEP_ERRNO;
    *recorder->is_same_process = true;
    recorder->pid = getpid();
    recorder->measured_live = recorder->measured_peak = 0;
    if (!writer_leave_parent(writer))
        profile_map_clear(&recorder->blocks);
    for (void *block = nullptr; (block = profile_map_next(&recorder->blocks, block));)
        account(block, RESTORED);
}

static void enter(void)
{
    lock_acquire(&recorder->lock);
    if (SNUG_UNLIKELY(!*recorder->is_same_process))
        leave_parent();
}

static void leave(void)
{
    lock_release(&recorder->lock);
}

/* Both are for a measurement that is about to be made. A peak is only known to be one when the
 * first block goes, by which time the program has also touched its blocks. */
static bool is_at_new_peak(void)
{
    uint64_t live = writer->process->live, last = recorder->measured_peak;
    return live == writer->process->peak && live > last + last / CHANGE_SHARE + LEAST_PEAK_RISE;
}

static bool is_stale(void)
{
    uint64_t live = writer->process->live, last = recorder->measured_live;
    uint64_t less = live < last ? live : last, change = live + last - 2 * less;
    bool has_changed = change > less / CHANGE_SHARE + LEAST_CHANGE;
    return os_milliseconds() - recorder->measured_at >=
           (has_changed ? LEAST_WAIT_MILLISECONDS : USUAL_WAIT_MILLISECONDS);
}

/* With the lock held, which it releases. `live` is the estimate that goes with the heap's state. */
static void measure_and_leave(uint64_t live)
{
    KEEP_ERRNO;
    struct profile_process *process = writer->process;
    bool is_peak = live >= recorder->measured_peak;
    struct profile_memory memory = {
        .profiler = process->index_bytes + (writer->table->is_for_tree ? 0 : writer->end),
        .estimate = live,
        .milliseconds = recorder->measured_at = os_milliseconds(),
    };
    recorder->measured_live = live;
    recorder->measured_peak = is_peak ? live : recorder->measured_peak;
    leave();

    recorder->heap.measure(&memory);
    memory.resident = resident_bytes("/proc/self/statm");
    enter();
    process->latest = memory;
    if (is_peak)
        process->near_peak = memory;
    leave();
}

void recorder_measure(void)
{
    enter();
    if (writer->table && writer->table->has_stacks && writer_enrol(writer))
        measure_and_leave(writer->process->live);
    else
        leave();
}

/* exit may be called from a signal handler that interrupted the heap, with one of its locks held.
 */
void recorder_measure_at_exit(void)
{
    if (lock_comes_free(&recorder->lock) && recorder->heap.can_measure())
        recorder_measure();
}

static uint32_t module_for(const struct loaded_object *object)
{
    enter();
    uint32_t module = writer_module(writer, object);
    leave();
    return module;
}

/* With no lock held, since the unwinder may allocate, or wait for the dynamic linker. */
static void capture(struct call_stack *stack, const void *caller, size_t most)
{
    uintptr_t calls[PROFILE_MOST_FRAMES];
    struct loaded_object object = {};
    uint32_t module = 0;
    stack->depth = backtrace_take(caller, calls, most);
    for (size_t i = 0; i < stack->depth; i++) {
        if (calls[i] - object.start >= object.bytes)
            module = object_find(calls[i], &object) ? module_for(&object) : 0;
        stack->frames[i] =
            (struct profile_frame){module, module ? (uint32_t)(calls[i] - object.bias) : 0};
    }
}

void recorder_add(struct recorded_block block, size_t align, const void *caller)
{
    KEEP_ERRNO;
    struct call_stack stack;
    stack.depth = 0;
    enter();
    bool has_stacks = writer_enrol(writer) && writer->table->has_stacks;
    if (has_stacks) {
        size_t most = writer_allowed_depth(writer);
        leave();
        capture(&stack, caller, most);
        enter();
    }
    if (writer->process) {
        block.site = writer_site(writer, &stack, align);
        keep(&block, ADDED);
    }
    if (has_stacks && is_stale())
        measure_and_leave(writer->process->live);
    else
        leave();
}

struct recorded_block recorder_remove(const void *block)
{
    enter();
    struct recorded_block *found = profile_map_find(&recorder->blocks, (uintptr_t)block);
    if (!found) {
        leave();
        return (struct recorded_block){};
    }
    struct recorded_block removed = *found;
    uint64_t live = writer->process->live;
    bool is_due = writer->table->has_stacks && (is_at_new_peak() || is_stale());
    profile_map_remove(&recorder->blocks, found);
    account(&removed, REMOVED);
    if (is_due)
        measure_and_leave(live);
    else
        leave();
    return removed;
}

void recorder_restore(struct recorded_block block)
{
    enter();
    keep(&block, RESTORED);
    leave();
}

void recorder_count(size_t align, size_t asked, size_t given)
{
    struct histogram *histogram = writer->table ? profile_table_histogram(writer->table) : nullptr;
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
    *writer = writer_start(table, heap.min_align);
    recorder->blocks.entry_bytes = sizeof(struct recorded_block);
    recorder->pid = getpid();
    if (table->has_stacks)
        writer_enrol(writer);
    return true;
}

const struct profile_process *recorder_process(const struct profile_table **table)
{
    *table = writer->table;
    return *recorder->is_same_process ? writer->process : nullptr;
}

void recorder_with_lock(void (*act)(struct lock *))
{
    act(&recorder->lock);
}

/* An earlier handler may have allocated, and so left already. */
void recorder_leave_parent(void)
{
    if (writer->table && (recorder->pid != getpid() || !*recorder->is_same_process))
        leave_parent();
}
