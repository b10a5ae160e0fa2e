/* Which records of a translation unit the user asked for. */
#ifndef LAYOUT_FINDER_H
#define LAYOUT_FINDER_H

#include "common/scratch.h"
#include "read/selection.h"
#include <clang-c/Index.h>

struct found {
    const char *name;
    CXCursor definition;
    CXType type;      /* the typedef, if that is how it is named */
    bool is_template; /* and so has no layout */
};

/* An array of struct found, in the order of the source. */
GArray *finder_search(CXTranslationUnit tu, const struct selection *selection, Scratch *scratch);

#endif
