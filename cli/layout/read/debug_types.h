/* Describes a member's type, from the debug information, to the layout engine. */
#ifndef LAYOUT_DEBUG_TYPES_H
#define LAYOUT_DEBUG_TYPES_H

#include "read/debug_record.h"

/* The type of `user`, which belongs to `outer`. NULL if the debug information lacks part of it. */
const snug_type *debug_type_of(struct debug_reader *reader, struct debug_record *outer,
                               Dwarf_Die *user);

#endif
