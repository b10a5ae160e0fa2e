/* A record's body, cut into pieces that can be written in another order. clang says where the
 * declarations are; the tokens add what it drops: comments, directives and inactive code. */
#ifndef LAYOUT_BODY_H
#define LAYOUT_BODY_H

#include "read/model.h"
#include "read/source.h"

/* Token indices, from `first` up to `end`. */
struct range {
    unsigned first;
    unsigned end;
};

/* One arm of an #if. */
struct branch {
    const struct branch *outer;
    const struct branch *earlier; /* the arm before it in the same #if */
    struct range directive;
    struct range *endif; /* shared by the arms */
};

struct piece {
    struct range whole; /* with the comments before and after it */
    struct range code;
    const struct branch *branch;
    struct range label; /* the access specifier in force; empty for the default */
    size_t first_field;
    size_t field_count;
};

/* Where a field is written. */
struct site {
    unsigned start; /* of its declaration, which it may share */
    unsigned name;
    unsigned end;
    size_t piece;
};

struct body {
    const struct source *source;
    unsigned open; /* the braces */
    unsigned close;
    unsigned first; /* the token after the opening brace and its comment */
    GArray *pieces;
    struct site *sites;
    Scratch *scratch;
};

#define PIECE_AT(body, index) (&g_array_index((body)->pieces, struct piece, index))

/* NULL on success, otherwise the obstacle. Clear the body either way. */
const char *body_split(struct body *body, struct sources *sources,
                       const struct description *record);
void body_clear(struct body *body);

#endif
