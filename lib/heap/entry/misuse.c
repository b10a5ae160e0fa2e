#include "heap/entry/misuse.h"

#include "heap/caches/drain.h"
#include "heap/pages/runs.h"
#include "heap/slabs/central.h"
#include "platform/message.h"

static bool contains(const struct span *span, void *address)
{
    return (uintptr_t)address - span_start(span) < span->bytes;
}

static const char *name_fault(uintptr_t address)
{
    const struct span *span = span_find(contains, (void *)address);
    if (!span)
        return "free of a foreign pointer";
    bool is_free = span->state != SPAN_TAKEN || SNUG_PEEK(span->is_cached);
    bool could_be_block = is_free && snug_is_aligned(QUANTUM, address);
    if (span->size_class != NO_CLASS) {
        size_t stride = size_class_stride(span->size_class);
        size_t offset = address - slab_block(span, 0);
        /* A carved block that is not in the page map is a concealed one. */
        could_be_block = offset % stride == 0 && offset / stride >= span->carved &&
                         offset / stride < span->capacity;
    }
    return could_be_block ? "double free" : "free of an interior pointer";
}

void misuse_stop_at_non_block(const void *pointer)
{
    lock_acquire(&runs->lock);
    const char *fault = name_fault((uintptr_t)pointer);
    lock_release(&runs->lock);
    message_abort(fault, pointer);
}

/* Blocks move between slabs and caches meanwhile, so the slab is asked on both sides. One that
 * still slips through ends up listed twice, and is stopped before it is handed out twice. */
void misuse_stop_if_free(size_t size_class, const void *block)
{
    if (central_holds(block) || drain_finds(size_class, block) || central_holds(block))
        message_abort("double free", block);
}
