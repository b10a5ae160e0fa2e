/* Errors that name the member at fault by its path. */
#ifndef SNUG_LAYOUT_FAULT_H
#define SNUG_LAYOUT_FAULT_H

#include <snug/layout.h>

/* One level of the walk down a description, on the walker's stack. */
struct trail {
    const struct trail *outer;
    const snug_type *type;
    const snug_member *member; /* the one of `type` that is being laid out, if any */
    unsigned depth;
};

/* `error` and `trail` may be NULL. */
[[gnu::format(printf, 4, 5)]] void snug_fault_set(snug_layout_error *error, snug_layout_fault fault,
                                                  const struct trail *trail, const char *format,
                                                  ...);

#endif
