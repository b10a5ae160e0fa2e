/* What the environment asks of the heap. All but `keep` is fixed before the first allocation. */
#ifndef SNUG_SETTINGS_H
#define SNUG_SETTINGS_H

#include "platform/shared.h"
#include "profile/session.h"

#include <stddef.h>
#include <stdint.h>

/* Values of `keep` that are no number of bytes. Both are more than any heap has. */
constexpr size_t KEEP_ALL = (size_t)PTRDIFF_MAX;
constexpr size_t KEEP_UNSET = KEEP_ALL + 1;

enum huge_pages { HUGE_PAGES_AUTO, HUGE_PAGES_NEVER, HUGE_PAGES_ALWAYS };

struct settings {
    size_t min_align;
    size_t os_page;
    size_t keep; /* free memory that may stay however long it goes unused; read with SNUG_PEEK */
    enum huge_pages huge_pages;
    bool under_memcheck;
    bool observed;        /* no thread has a cache, so every call takes a slow path */
    uint32_t interval;    /* the bytes allocated for each sample; 0 if nothing is recorded */
    size_t counted_sizes; /* how many, from 1, may come from a cache after passing the sampler */
    size_t small_counted_sizes; /* those whose class is only their size in quanta */
    struct session_request session;
};

PROCESS_WIDE extern struct settings snug_private_settings;
static const struct settings *const settings = &snug_private_settings;

void settings_read(void);
void settings_set_keep(size_t bytes);
void settings_set_interval(uint32_t interval);

#endif
