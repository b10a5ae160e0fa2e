/* Constant expressions whose values libclang does not give. They are gathered while the records
 * are first described, and one more parse evaluates them all. */
#ifndef LAYOUT_QUESTIONS_H
#define LAYOUT_QUESTIONS_H

#include "read/toolchain.h"
#include "read/unit.h"

/* A type that an expression may use, with `aligned` and no argument. */
#define QUESTIONS_BARE_ALIGNED "snug_bare_aligned"

struct questions {
    GHashTable *numbers; /* from a scope and an expression to 1 + an index in the arrays */
    GPtrArray *expressions;
    GArray *scopes;    /* of CXCursor */
    GArray *answers;   /* of uint64_t; 0 until known */
    GHashTable *packs; /* for pragmas.h */
};

void questions_init(struct questions *questions);
void questions_clear(struct questions *questions);

/* The value of `expression` where `declaration` stands. 0 until it has been answered. */
uint64_t questions_ask(struct questions *questions, CXCursor declaration, const char *expression);
void questions_answer(struct questions *questions, const Unit *unit, const char *path,
                      const GString *text, const struct toolchain *toolchain);

#endif
