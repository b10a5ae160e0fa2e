/* Headers for a target whose C or C++ library is not installed. They declare only what is the same
 * in every library, so a type that needs more is an error and never a wrong size. */
#ifndef LAYOUT_STAND_INS_H
#define LAYOUT_STAND_INS_H

#include <glib.h>

/* Adds the flag that has them searched last. */
void stand_ins_add_library(GPtrArray *flags);

/* Adds flags that put the target's int_fastN_t in place of those in clang's own <stdint.h>. */
void stand_ins_add_integers(GPtrArray *flags, const char *triple);

/* The header that does so, which is in use only if a unit includes it. The caller frees it. */
char *stand_ins_integer_header(void);

#endif
