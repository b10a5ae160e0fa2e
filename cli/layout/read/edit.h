/* New text for some lines of a file. It is only ever applied to a copy. */
#ifndef LAYOUT_EDIT_H
#define LAYOUT_EDIT_H

#include <glib.h>

/* The strings hold whole lines, without the last one's end. */
struct edit {
    const char *path; /* resolved */
    unsigned first_line;
    unsigned last_line;
    const char *old_first_line;
    const char *old_last_line;
    const char *text;
};

/* Applies an array of struct edit, or NULL, to the text of `path`. They must not overlap. The text
 * may hold other files after line markers, whose relative names start at `directory`. Every other
 * line keeps its number. The caller frees the result. */
GString *edits_apply(const GArray *edits, const char *text, size_t length, const char *path,
                     const char *directory);

#endif
