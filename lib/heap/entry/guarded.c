#include "heap/entry/guarded.h"

#include "heap/entry/block.h"
#include "heap/entry/misuse.h"
#include "platform/memcheck.h"
#include "platform/message.h"
#include "platform/shared.h"

#include <stdatomic.h>
#include <string.h>

/* Large blocks do not wait, so that waiting ones take at most 16 MiB. */
constexpr size_t LARGEST_WAITING = 16 * KIB;
enum { GAP = 32, WAITING_BLOCKS = 1024 };

/* At the end of the outer block, after the gap. */
struct trailer {
    size_t visible; /* what memcheck lets the program use; 0 once it is freed */
    size_t bytes;   /* the good size; 0 once it is freed */
    bool has_zero_slack;
};

PROCESS_WIDE struct guarded {
    atomic_size_t live_bytes;
    atomic_size_t turn;
    _Atomic(void *) waiting[WAITING_BLOCKS];
} snug_private_guarded;

static struct guarded *const state = &snug_private_guarded;

static struct trailer *trailer_of(size_t size_class, const void *block)
{
    return (struct trailer *)((uintptr_t)block + block_bytes(size_class, block)) - 1;
}

static struct trailer read_trailer(const void *block)
{
    size_t size_class = snug_class_at(block);
    struct trailer trailer = {};
    memcheck_look_away();
    if (size_class != NO_CLASS)
        trailer = *trailer_of(size_class, block);
    memcheck_look_back();
    return trailer;
}

static void write_trailer(const void *block, struct trailer trailer)
{
    memcheck_look_away();
    *trailer_of(snug_class_at(block), block) = trailer;
    memcheck_look_back();
}

static struct trailer checked_trailer(const void *block)
{
    struct trailer trailer = read_trailer(block);
    if (snug_class_at(block) == NO_CLASS)
        misuse_stop_at_non_block(block);
    if (trailer.bytes == 0)
        message_abort("double free", block);
    return trailer;
}

void *guarded_allocate(size_t align, size_t size, bool zeroed)
{
    size_t bytes = block_good_size(align, size);
    size_t outer = bytes ? block_good_size(align, bytes + GAP + sizeof(struct trailer)) : 0;
    memcheck_look_away();
    void *block = outer ? block_allocate(align, outer, zeroed) : nullptr;
    memcheck_look_back();
    if (!block)
        return nullptr;
    memcheck_forbid(block, outer);
    write_trailer(block, (struct trailer){size, bytes, zeroed});
    state->live_bytes += bytes;
    memcheck_allocated(block, size, zeroed);
    return block;
}

void guarded_free(void *block)
{
    memcheck_freed(block); /* first, so that memcheck reports a bad pointer with its history */
    size_t bytes = checked_trailer(block).bytes;
    write_trailer(block, (struct trailer){});
    state->live_bytes -= bytes;
    if (bytes <= LARGEST_WAITING)
        block = atomic_exchange(&state->waiting[state->turn++ % WAITING_BLOCKS], block);
    memcheck_look_away();
    if (block)
        block_free(snug_class_at(block), block);
    memcheck_look_back();
}

/* Always moves, so that memcheck catches any use of the old address. */
void *guarded_reallocate(void *block, size_t align, size_t size)
{
    size_t visible = checked_trailer(block).visible;
    void *moved = guarded_allocate(align, size, false);
    if (moved) {
        memcpy(moved, block, min_size(visible, size));
        guarded_free(block);
    }
    return moved;
}

bool guarded_resize(void *block, size_t size)
{
    struct trailer trailer = checked_trailer(block);
    if (size > trailer.bytes)
        return false;
    size = max_size(size, 1); /* memcheck refuses to resize to nothing */
    memcheck_resized(block, trailer.visible, size);
    write_trailer(block, (struct trailer){size, trailer.bytes, false});
    return true;
}

size_t guarded_bytes(const void *block)
{
    return read_trailer(block).bytes;
}

size_t guarded_live_bytes(void)
{
    return state->live_bytes;
}

size_t guarded_claim_slack(const void *block)
{
    struct trailer trailer = read_trailer(block);
    if (trailer.visible < trailer.bytes)
        guarded_resize((void *)(uintptr_t)block, trailer.bytes);
    if (trailer.has_zero_slack) /* so that memcheck knows it */
        memset((char *)(uintptr_t)block + trailer.visible, 0, trailer.bytes - trailer.visible);
    return trailer.bytes;
}
