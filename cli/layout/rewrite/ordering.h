/* The best order for a record that came from source code. */
#ifndef LAYOUT_ORDERING_H
#define LAYOUT_ORDERING_H

#include "common/record.h"
#include "read/model.h"

/* Fills all of `advice` but the declaration. Its order must have room for every member. */
bool ordering_find(const snug_target *target, const struct description *description,
                   snug_reorder_options search, struct advice *advice, snug_layout_error *error);

#endif
