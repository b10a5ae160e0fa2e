/* The records that the user asked for, from an object's debug information. */
#ifndef LAYOUT_DEBUG_INFO_H
#define LAYOUT_DEBUG_INFO_H

#include "read/debug_record.h"
#include "read/toolchain.h"

/* Appends them to `records` in the order of the source; fit.h completes them. `toolchain` is the
 * one that made the object, or NULL. Returns what went wrong, or NULL. */
const char *debug_info_read(const char *path, const struct toolchain *toolchain,
                            const struct selection *selection, Scratch *scratch,
                            GPtrArray *records);

#endif
