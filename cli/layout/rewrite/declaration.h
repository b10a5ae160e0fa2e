/* Writing a record's declaration with its members in a new order. */
#ifndef LAYOUT_DECLARATION_H
#define LAYOUT_DECLARATION_H

#include "read/model.h"
#include "read/source.h"

/* The user's own text, rearranged. NULL, with `*obstacle` set, if the result might not mean the
 * same. The caller frees both. */
char *declaration_reorder(struct sources *sources, const struct description *record,
                          const size_t *order, char **obstacle);

#endif
