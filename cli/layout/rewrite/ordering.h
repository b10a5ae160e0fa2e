/* The best order for a record. */
#ifndef LAYOUT_ORDERING_H
#define LAYOUT_ORDERING_H

#include "common/options.h"
#include "common/record.h"
#include "common/scratch.h"

/* All of the advice but the declaration; NULL if the record is unsupported and might shrink.
 * `precedences`, an array of struct precedence, may be NULL. */
struct advice *ordering_advise(const struct record *record, const struct options *options,
                               const GArray *precedences, Scratch *scratch);

#endif
