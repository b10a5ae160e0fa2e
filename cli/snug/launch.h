/* Starting a user's command with snug as its malloc. */
#ifndef SNUG_LAUNCH_H
#define SNUG_LAUNCH_H

#include "profile/table.h"

struct launch {
    const char *path;
    const char *const *argv;
    bool lends_names; /* a library goes by a name that lasts only as long as this process */
};

/* Finds the program and sets LD_PRELOAD for it, or warns that that cannot work. */
struct launch launch_prepare(const char *const *argv);

[[noreturn]] void launch_exec(const struct launch *launch);

/* A table that every process started from now on adds to, so that none of them need keep its
 * streams or exit cleanly. */
const struct profile_table *launch_share_table(struct profile_options options);

#endif
