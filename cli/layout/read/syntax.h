/* libclang's reading of a file. With no compiler at hand it gives the figures too; beside one, it
 * only says how each type is written. */
#ifndef LAYOUT_SYNTAX_H
#define LAYOUT_SYNTAX_H

#include "read/finder.h"
#include "read/model.h"

struct syntax {
    const struct input *input;
    Unit unit;
    struct constants constants;
    struct model model;
};

/* `may_skim` allows unit_skim. Even if a parse fails, the syntax must be cleared. */
void syntax_parse(struct syntax *syntax, const struct input *input, bool may_skim);

/* Applies an array of struct edit on top of `original`. */
void syntax_parse_edited(struct syntax *syntax, const struct syntax *original, const GArray *edits);
void syntax_clear(struct syntax *syntax);

/* Describes an array of CXCursor, evaluating any constants in their attributes. */
void syntax_describe(struct syntax *syntax, const GArray *definitions);

/* Sets the `syntax` of each record whose definition has the same named members here. For an
 * instance of a template, `templates` gets the cursor of its pattern instead. */
void syntax_match(struct syntax *syntax, const GPtrArray *records, GHashTable *templates);

#endif
