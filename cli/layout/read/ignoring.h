/* The comment that excuses a type from --check. */
#ifndef LAYOUT_IGNORING_H
#define LAYOUT_IGNORING_H

#include "common/record.h"
#include "read/input.h"

#define IGNORE_COMMENT "snug-layout: ignore"

/* Sets `is_ignored` in the records, and their inner ones, that have it above or on their first
 * line. `input` is the file that was compiled, or NULL. */
void ignoring_mark(const GPtrArray *records, const struct input *input);

#endif
