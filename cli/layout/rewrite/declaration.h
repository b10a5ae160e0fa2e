/* Writing a record's declaration with its members in a new order. */
#ifndef LAYOUT_DECLARATION_H
#define LAYOUT_DECLARATION_H

#include "read/edit.h"
#include "read/model.h"
#include "read/source.h"

/* The user's own text, rearranged, and all but the path of the edit that puts it in place. NULL,
 * with an `*obstacle` for the caller to free, if the result might not mean the same. */
const char *declaration_reorder(struct sources *sources, const struct description *record,
                                const size_t *order, Scratch *scratch, struct edit *edit,
                                char **obstacle);

#endif
