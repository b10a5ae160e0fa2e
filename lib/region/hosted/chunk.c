#include "region/hosted/chunk.h"

#include "heap/records/settings.h"
#include "platform/os.h"

#include <snug/heap.h>
#include <stdint.h>

/* From here on, one huge page is a small share of an arena or pool. */
#define HUGE_FROM (4 * OS_HUGE_PAGE)

size_t chunk_cost(size_t align, size_t size)
{
    size_t given = snug_aligned_good_size(align, size);
    return given ? given + snug_good_size(sizeof(struct chunk)) : SIZE_MAX;
}

/* A program that touched all of the last chunk will fill a huge page too. */
static bool will_fill_huge_page(const struct chunk *previous, size_t held)
{
    return previous && previous->size == OS_HUGE_PAGE && held >= HUGE_FROM &&
           settings->huge_pages != HUGE_PAGES_NEVER &&
           os_is_resident(previous->base, previous->size);
}

struct chunk *chunk_create(struct watch *watch, const struct chunk *previous, size_t held,
                           size_t align, size_t size)
{
    size_t given = snug_aligned_good_size(align, size);
    bool huge = given == OS_HUGE_PAGE && will_fill_huge_page(previous, held);
    char *base = given ? snug_aligned_alloc(huge ? OS_HUGE_PAGE : align, given) : NULL;
    struct chunk *chunk = base ? SNUG_NEW(struct chunk) : NULL;
    if (!chunk) {
        snug_free(base);
        return NULL;
    }
    *chunk =
        (struct chunk){.base = base, .size = given, .held = given + snug_good_size(sizeof *chunk)};
    if (watching(watch))
        watch_add_span(watch, base, given);
    else if (huge)
        os_populate_huge(base, given);
    return chunk;
}

void chunk_destroy(struct watch *watch, struct chunk *chunk)
{
    if (watching(watch))
        watch_remove_span(watch, chunk->base);
    else
        snug_free(chunk->base);
    SNUG_DELETE(chunk);
}

void chunk_destroy_list(struct watch *watch, struct chunk *first)
{
    while (first) {
        struct chunk *chunk = first;
        first = chunk->next;
        chunk_destroy(watch, chunk);
    }
}
