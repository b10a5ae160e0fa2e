/* What a few lines of C tell about a target under the user's flags. */
#ifndef LAYOUT_TARGET_TRAITS_H
#define LAYOUT_TARGET_TRAITS_H

#include <glib.h>
#include <snug/layout.h>

/* Indices into the values, which start with the size of each scalar. */
enum {
    TRAIT_ALIGNS = SNUG_SCALAR_KINDS,
    TRAIT_MAX_ALIGN = 2 * SNUG_SCALAR_KINDS,
    TRAIT_MAX_ATOMIC,
    TRAIT_UNNAMED_ALIGNS,
    TRAIT_SEPARATE_UNITS,
    TRAIT_COUNT
};

/* Fills `values` and returns the target's triple, or NULL if clang cannot start. A build's flags
 * may be meant for GCC alone, so those in `optional` that clang does not know leave both lists. */
char *target_traits_read(GPtrArray *flags, GPtrArray *optional, uint64_t *values);

#endif
