#include "region/hosted/watch_list.h"

#include "platform/checker.h"
#include "platform/shared.h"

#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

constexpr size_t MOST_RETIRED_BYTES = 64 << 20;

/* The lock names the process that holds it. A child of fork that finds its parent there takes the
 * lock over, so no fork handler is needed and none can come in the wrong order. That is safe since
 * each list's forward links change by one store, and the rest can be rebuilt from them. */
PROCESS_WIDE struct watch_list {
    _Atomic pid_t holder;
    struct watch *first;
    struct watch_span *oldest_retired, *newest_retired;
    size_t retired_bytes;
} snug_private_watches;

static struct watch_list *const watches = &snug_private_watches;

#define publish(link, value) __atomic_store_n(link, value, __ATOMIC_RELEASE)

static void rebuild(void)
{
    for (struct watch **link = &watches->first; *link; link = &(*link)->next)
        (*link)->link = link;
    watches->retired_bytes = 0;
    for (struct watch_span *span = watches->oldest_retired; span; span = span->next) {
        watches->newest_retired = span;
        watches->retired_bytes += span->size;
    }
}

static void lock(void)
{
    pid_t self = getpid(), holder;
    while ((holder = atomic_exchange(&watches->holder, self)) == self)
        sched_yield();
    if (holder != 0)
        rebuild();
}

static void unlock(void)
{
    atomic_store(&watches->holder, 0);
}

static bool within(const void *address, const void *base, size_t size)
{
    return (uintptr_t)address - (uintptr_t)base < size;
}

struct watch_span *watch_find_span(const struct watch *watch, const void *address)
{
    struct watch_span *span = watch->spans;
    while (span && !within(address, span->base, span->size))
        span = span->next;
    return span;
}

void watch_list_add(struct watch *watch)
{
    lock();
    watch->link = &watches->first;
    watch->next = watches->first;
    if (watch->next)
        watch->next->link = &watch->next;
    publish(&watches->first, watch);
    unlock();
}

void watch_list_remove(struct watch *watch)
{
    lock();
    publish(watch->link, watch->next);
    if (watch->next)
        watch->next->link = watch->link;
    unlock();
}

void watch_list_store(struct watch_span **link, struct watch_span *span)
{
    lock();
    publish(link, span);
    unlock();
}

enum overlap { APART, HOLDS_BUFFER, OVERWRITTEN, PARTLY_OVERWRITTEN };

static enum overlap overlap_of(const struct watch *watch, const char *buffer, size_t bytes)
{
    if (watch_find_span(watch, buffer))
        return HOLDS_BUFFER;
    const struct watch_span *span = watch->spans;
    while (span && span->is_chunk)
        span = span->next;
    if (!span || !within(span->base, buffer, bytes))
        return APART;
    return within(span->base + span->size - 1, buffer, bytes) ? OVERWRITTEN : PARTLY_OVERWRITTEN;
}

struct watch *watch_list_claim(void *buffer, size_t bytes, bool *nested)
{
    *nested = false;
    lock();
    struct watch *other = watches->first;
    for (; other; other = other->next) {
        enum overlap overlap = overlap_of(other, buffer, bytes);
        /* Stopping a watch changes all its memory, which outside the buffer may be in use. */
        if (overlap == OVERWRITTEN)
            break;
        if (overlap == PARTLY_OVERWRITTEN)
            checker_allow(buffer, bytes);
        *nested = *nested || overlap != APART;
    }
    unlock();
    return other;
}

void watch_list_retire(struct watch_span *span)
{
    span->next = nullptr;
    lock();
    publish(watches->oldest_retired ? &watches->newest_retired->next : &watches->oldest_retired,
            span);
    watches->newest_retired = span;
    watches->retired_bytes += span->size;
    unlock();
}

struct watch_span *watch_list_take_expired(void)
{
    lock();
    struct watch_span *span =
        watches->retired_bytes > MOST_RETIRED_BYTES ? watches->oldest_retired : nullptr;
    if (span) {
        publish(&watches->oldest_retired, span->next);
        watches->retired_bytes -= span->size;
    }
    unlock();
    return span;
}
