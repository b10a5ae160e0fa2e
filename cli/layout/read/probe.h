/* What a few lines of C tell about a target under the user's flags. */
#ifndef LAYOUT_PROBE_H
#define LAYOUT_PROBE_H

#include <glib.h>
#include <snug/layout.h>

/* Indices into the values, which start with the size of each scalar. */
enum {
    PROBE_ALIGNS = SNUG_SCALAR_KINDS,
    PROBE_MAX_ALIGN = 2 * SNUG_SCALAR_KINDS,
    PROBE_MAX_ATOMIC,
    PROBE_UNNAMED_ALIGNS,
    PROBE_SEPARATE_UNITS,
    PROBE_COUNT
};

/* Fills `values` and returns the target's triple, or NULL if clang cannot start. A build's flags
 * may be meant for GCC alone, so those in `optional` that clang does not know leave both lists. */
char *probe(GPtrArray *flags, GPtrArray *optional, uint64_t *values);

#endif
