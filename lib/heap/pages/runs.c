#include "heap/pages/runs.h"

#include "heap/records/pagemap.h"

struct runs snug_private_runs;

static struct fit_set *set_of(const struct span *span)
{
    return span->state == SPAN_DIRTY ? &runs->dirty : &runs->clean;
}

void runs_place(struct span *span, uintptr_t start, size_t bytes)
{
    span->first_page = start / PAGE;
    span->bytes = bytes;
    *pagemap_span(start) = span;
    *pagemap_span(start + bytes - 1) = span;
}

/* The entry may be stale, so callers check that the span is where they expect. */
static struct span *free_span_near(uintptr_t address)
{
    struct span *span = snug_leaf_at(address) ? *pagemap_span(address) : NULL;
    return span && span_is_free(span) ? span : NULL;
}

struct span *runs_free_before(uintptr_t address)
{
    struct span *span = free_span_near(address - 1);
    return span && span_end(span) == address ? span : NULL;
}

struct span *runs_free_after(uintptr_t address)
{
    struct span *span = free_span_near(address);
    return span && span_start(span) == address ? span : NULL;
}

/* Dissolves `neighbour` if it is in `state`, and returns the bytes that it had. */
static size_t absorb(struct span *neighbour, enum span_state state)
{
    if (!neighbour || neighbour->state != state)
        return 0;
    fit_remove(set_of(neighbour), neighbour);
    span_destroy(neighbour);
    return neighbour->bytes;
}

static void file(struct span *span, uintptr_t start, size_t bytes, enum span_state state)
{
    runs_place(span, start, bytes);
    span->state = (uint8_t)state;
    fit_add(set_of(span), span);
}

void runs_put(struct span *span, enum span_state state)
{
    size_t before = absorb(runs_free_before(span_start(span)), state);
    size_t after = absorb(runs_free_after(span_end(span)), state);
    file(span, span_start(span) - before, before + span->bytes + after, state);
}

void runs_take(struct span *span)
{
    fit_remove(set_of(span), span);
    span->state = SPAN_TAKEN;
}

void runs_take_part(struct span *span, uintptr_t start, size_t bytes)
{
    enum span_state state = span->state;
    size_t before = start - span_start(span);
    size_t after = span->bytes - before - bytes;
    runs_take(span);
    if (before > 0)
        file(span_create(), start - before, before, state);
    if (after > 0)
        file(span_create(), start + bytes, after, state);
    runs_place(span, start, bytes);
}

void runs_extend(struct span *span, size_t bytes)
{
    while (bytes > 0) {
        struct span *next = runs_free_after(span_end(span));
        size_t used = min_size(bytes, next->bytes);
        fit_remove(set_of(next), next);
        if (used < next->bytes)
            file(next, span_start(next) + used, next->bytes - used, next->state);
        else
            span_destroy(next);
        runs_place(span, span_start(span), span->bytes + used);
        bytes -= used;
    }
}

void runs_shorten(struct span *span, size_t bytes, enum span_state state)
{
    struct span *tail = span_create();
    runs_place(tail, span_start(span) + bytes, span->bytes - bytes);
    runs_place(span, span_start(span), bytes);
    runs_put(tail, state);
}
