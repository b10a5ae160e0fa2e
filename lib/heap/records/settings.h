/* What the environment asks of the heap. All but `keep` is fixed before the first allocation. */
#ifndef SNUG_SETTINGS_H
#define SNUG_SETTINGS_H

#include "platform/shared.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Values of `keep` that are no number of bytes. Both are more than any heap has. */
#define KEEP_ALL ((size_t)PTRDIFF_MAX)
#define KEEP_UNSET (KEEP_ALL + 1)

enum huge_pages { HUGE_PAGES_AUTO, HUGE_PAGES_NEVER, HUGE_PAGES_ALWAYS };

struct settings {
    size_t min_align;
    size_t os_page;
    size_t keep; /* free memory that may stay however long it goes unused; read with SNUG_PEEK */
    enum huge_pages huge_pages;
    bool reporting;
    bool under_memcheck;
    bool observed; /* either of those: no thread has a cache, so every call takes a slow path */
};

PROCESS_WIDE extern struct settings snug_private_settings;
static const struct settings *const settings = &snug_private_settings;

void settings_read(void);
void settings_set_keep(size_t bytes);

#endif
