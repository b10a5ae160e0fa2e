/* The two sources of a record's layout and its members' places. */
#ifndef LAYOUT_FIGURES_H
#define LAYOUT_FIGURES_H

#include "common/record.h"
#include "read/model.h"

bool figures_from_engine(const snug_target *target, const struct description *description,
                         struct record *record, snug_layout_error *error);

/* For what the engine does not model. The members' declarations must be filled in already. */
void figures_from_clang(const snug_target *target, const struct description *description,
                        struct record *record);

#endif
