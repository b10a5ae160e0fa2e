/* Constant expressions whose values libclang does not give. They are gathered while the records
 * are first described, and one more parse evaluates them all. */
#ifndef LAYOUT_CONSTANTS_H
#define LAYOUT_CONSTANTS_H

#include "read/input.h"
#include "read/unit.h"

/* A type that an expression may use, with `aligned` and no argument. */
#define CONSTANTS_BARE_ALIGNED "snug_bare_aligned"

struct constants {
    GHashTable *numbers;  /* from a scope and an expression to 1 + an index in `values` */
    GString *expressions; /* code for the end of the file */
    GArray *values;       /* of uint64_t; 0 until known */
    guint evaluated;
    bool is_cxx;
};

void constants_init(struct constants *constants, bool is_cxx);
void constants_clear(struct constants *constants);

/* The value of `expression` where `declaration` stands. 0 until it has been evaluated. */
uint64_t constants_value(struct constants *constants, CXCursor declaration, const char *expression);

/* False if no expression is new since the last call. */
bool constants_evaluate(struct constants *constants, const Unit *unit, const struct input *input);

#endif
