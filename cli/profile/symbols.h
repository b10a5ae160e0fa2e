/* From an address in a file to functions and lines, through libdw. */
#ifndef SNUG_SYMBOLS_H
#define SNUG_SYMBOLS_H

#include "profile/table.h"

#include <glib.h>
#include <sys/types.h>

/* All text is valid UTF-8, and lasts until the program ends. */
struct frame {
    const char *name;     /* the function's, or else "libfoo.so+0x1234" */
    const char *function; /* NULL if it is unknown, and so are the next two */
    const char *file;
    const char *module;
    int line;
    uint32_t address;
    bool is_inlined; /* into the next frame */
};

/* The frames of one call, innermost first; the array is not the caller's to free. `pid` is the
 * process, if it is running, whose files these are; else 0. A file that is missing, or has been
 * rebuilt, gets a warning and no names. */
const GArray *symbols_resolve(pid_t pid, const struct profile_module *module, uint32_t address);

#endif
