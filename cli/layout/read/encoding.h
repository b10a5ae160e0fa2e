/* Files that are not UTF-8. clang passes over any bytes in a comment, so most need nothing. A named
 * file in UTF-16, and all that -finput-charset describes, are converted in memory. */
#ifndef LAYOUT_ENCODING_H
#define LAYOUT_ENCODING_H

#include "read/unit.h"

/* Converts `text` in place, and says whether it did. `charset` may be NULL. */
bool encoding_convert(GString *text, const char *charset);

/* Converts `text` in place, and parses it with its included files converted too. `charset` may be
 * NULL. A file that cannot be converted is left as it is. */
Unit encoding_parse(const char *path, GString *text, const GPtrArray *flags, const char *charset);

#endif
