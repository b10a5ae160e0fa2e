/* Finds the packing under which the engine gives a compiler's figures for a record. That tells what
 * the debug information leaves out, and lets other orders be tried. It never changes a figure that
 * the compiler gave. */
#ifndef LAYOUT_FIT_H
#define LAYOUT_FIT_H

#include "read/debug_record.h"

/* Fits each debug_record and those inside it. Call it again, with a higher `round`, once more is
 * known of them. */
void fit_records(const GPtrArray *records, unsigned round, Scratch *scratch);

/* Takes the attributes and the unnamed bit-fields from the record's `syntax`. */
void fit_adopt_syntax(struct debug_record *read, Scratch *scratch);

#endif
