/* What the real compiler is asked to do with a source file. */
#ifndef LAYOUT_BUILD_H
#define LAYOUT_BUILD_H

#include "common/workspace.h"
#include "read/input.h"

/* An object with debug information for every type, used or not; or NULL, with the diagnostics in
 * `errors`. `*may_pack` is false only if nothing that was compiled asks for packing. */
Temporary *build_object(const struct input *input, bool *may_pack, GString *errors);

/* The same, with an array of struct edit applied. */
Temporary *build_edited_object(const struct input *input, const GArray *edits, GString *errors);

/* Sets the `known_align` of each debug_record that the end of the file can name. */
void build_ask_alignments(const struct input *input, const GPtrArray *records);

#endif
