/* The room that each part of a C++ class takes under the Itanium ABI, which debug information
 * leaves to its reader: an empty part takes none, and a base can give up its tail padding. */
#ifndef LAYOUT_DEBUG_BASES_H
#define LAYOUT_DEBUG_BASES_H

#include "read/debug_record.h"

/* Sets each member's extent and the record's data size, and lists the virtual bases that it
 * inherits, in the order in which they are placed. The records inside it must be settled. */
void debug_bases_settle(struct debug_record *read, Scratch *scratch);

#endif
