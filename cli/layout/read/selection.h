/* Which of a file's types the user asked for, whichever reader finds them. */
#ifndef LAYOUT_SELECTION_H
#define LAYOUT_SELECTION_H

#include "common/options.h"
#include "common/record.h"

/* The types that some reading has taken on, so that a header's are studied once. */
struct claims {
    GMutex lock;
    GHashTable *precedences;
};

struct selection {
    const struct options *options;
    const char *named;      /* the source file that was named, as it is shown; or NULL */
    const char *named_path; /* and resolved */
    const char *root;       /* the directory that holds a project's sources; or NULL */
    const char *directory;  /* where relative paths start; NULL for this one */
    GPtrArray *foreign;     /* directories of other people's headers */
    struct claims *claims;  /* NULL to take every type */
    bool *matched;          /* for each --type, set once it is found */
};

/* Paths are those of path_resolve. */
bool selection_excludes(const struct selection *selection, const char *path);
bool selection_covers(const struct selection *selection, const char *path);

/* Whether a --type names this tag, or this typedef if `keyword` is NULL. */
bool selection_names(const struct selection *selection, const char *name, const char *keyword);

/* False if another reading with at least this precedence has the type that `key` stands for. */
bool selection_claim(const struct selection *selection, const char *key, unsigned precedence);

/* How a path is shown: as it was typed, or from this directory if that is unambiguous. */
const char *selection_show(const struct selection *selection, const char *path);

#endif
