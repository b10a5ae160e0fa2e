/* C++ sets members in the order of their declarations, so one whose initialiser reads another must
 * stay after it. */
#ifndef LAYOUT_INITIALISERS_H
#define LAYOUT_INITIALISERS_H

#include "common/record.h"
#include <clang-c/Index.h>

/* Indices of members. */
struct precedence {
    size_t earlier;
    size_t later;
};

/* An array of struct precedence, from the constructors and default initialisers of `definition`,
 * which may be a template. NULL if a constructor is defined elsewhere. */
GArray *initialisers_precedences(CXCursor definition, const struct record *record);

#endif
