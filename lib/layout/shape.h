/* The walk over a description: checks it, and finds each type's shape. */
#ifndef SNUG_LAYOUT_SHAPE_H
#define SNUG_LAYOUT_SHAPE_H

#include "layout/field.h"

/* Where to put what is learnt about the outermost record. Any of the pointers may be NULL. */
struct details {
    snug_layout *layout;
    snug_place *places;
    struct field *fields;
    size_t open_ended; /* how many members at the end must stay there */
};

bool snug_shape_describe(const snug_target *target, const snug_type *type, struct details *details,
                         snug_layout_error *error);

#endif
