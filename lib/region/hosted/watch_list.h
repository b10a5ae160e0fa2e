/* What all watches share: the list of them, and the chunks that they have retired. Any thread may
 * call, and a process may fork at any moment. */
#ifndef SNUG_WATCH_LIST_H
#define SNUG_WATCH_LIST_H

#include "region/watch.h"

#include <snug/pool.h>

/* Each is a group of its own to memcheck, which can cut a group only at one address. */
struct watch_span {
    struct watch_span *next;
    char *base;
    size_t size;
    bool is_chunk;
};

struct watch {
    struct watch *next, **link;
    struct watch_span *spans; /* newest first; changed through watch_list_store */
    /* Memcheck's leak search dies on a block within a block. So in a buffer that overlaps another
     * watch, memory is allowed and forbidden as usual but no block goes on record. */
    bool nested;
    struct snug_pool_link *oldest, *newest; /* the queue of free slots */
};

/* The span that holds `address`, or NULL. */
struct watch_span *watch_find_span(const struct watch *watch, const void *address);

void watch_list_add(struct watch *watch);
void watch_list_remove(struct watch *watch);
void watch_list_store(struct watch_span **link, struct watch_span *span);

/* Returns a watch whose buffer lies wholly in this one, and so is being used again though what
 * lived in it was not destroyed. Once there is none, `nested` says whether any other watch
 * overlaps. */
struct watch *watch_list_claim(void *buffer, size_t bytes, bool *nested);

/* A queue, from which the oldest expire once it holds too many bytes. */
void watch_list_retire(struct watch_span *span);
struct watch_span *watch_list_take_expired(void);

#endif
