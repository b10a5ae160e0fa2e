/* SNUG_REPORT: bytes asked for against bytes given, printed at exit. The heap calls these from any
 * thread, possibly before main and with none of its locks held, so none may allocate. */
#ifndef SNUG_REPORT_H
#define SNUG_REPORT_H

#include <stdbool.h>
#include <stddef.h>

/* Called once, before the first allocation, with SNUG_REPORT's value. False, after a line on
 * stderr that names the value, if it is unusable; the calls below are then never made. */
bool report_start(const char *destination);

/* `align` is what the caller named, or 0 if it named none. A resize is a free and an allocation. */
void report_allocated(size_t align, size_t asked, size_t given);
void report_freed(size_t given);

#endif
