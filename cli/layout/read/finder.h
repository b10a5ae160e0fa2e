/* Which records of a translation unit the user asked for. */
#ifndef LAYOUT_FINDER_H
#define LAYOUT_FINDER_H

#include "common/options.h"
#include "common/scratch.h"
#include <clang-c/Index.h>

struct found {
    const char *name;
    CXCursor definition;
    CXType type;      /* the typedef, if that is how it is named */
    bool is_template; /* and so has no layout */
};

/* An array of struct found, in the order of the source. Sets one of `matched` for each --type that
 * it finds. */
GArray *finder_search(CXTranslationUnit tu, const char *path, const struct options *options,
                      bool *matched, Scratch *scratch);

#endif
