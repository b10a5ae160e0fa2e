/* From a file's records to advice that is safe to follow. */
#ifndef LAYOUT_ADVISER_H
#define LAYOUT_ADVISER_H

#include "read/syntax.h"

/* Gives each record its advice and, with --reorder, its new declaration. `syntax` is NULL if the
 * source has not been parsed, and `templates` is that of syntax_match. */
void adviser_run(const GPtrArray *records, const struct syntax *syntax, GHashTable *templates,
                 const struct selection *selection, Scratch *scratch);

#endif
