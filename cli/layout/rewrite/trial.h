/* Compiles each new declaration in place of the old one, before it is shown. */
#ifndef LAYOUT_TRIAL_H
#define LAYOUT_TRIAL_H

#include "read/edit.h"
#include "read/syntax.h"

struct proposal {
    struct record *record;
    struct edit edit;
};

/* Takes an array of struct proposal. A declaration that does not compile becomes an obstacle, and a
 * record that does not get the size claimed loses its advice. */
void trial_run(const struct syntax *syntax, const struct selection *selection,
               const GArray *proposals, Scratch *scratch);

#endif
