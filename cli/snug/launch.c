#include "launch.h"

#include "executable.h"
#include "measure/artifact.h"
#include "measure/probe/malloc_owner.h"
#include "measure/process.h"
#include "measure/text.h"

#include <err.h>
#include <stdlib.h>
#include <unistd.h>

/* Returns whether the library goes by a name that this process lends it. */
static bool preload(enum artifact artifact)
{
    const char *library = artifact_require(artifact), *name = process_preload_name(library);
    process_preload(name);
    return name != library;
}

struct launch launch_prepare(const char *const *argv)
{
    struct executable executable = executable_find(argv[0]);
    struct launch launch = {.path = executable.path, .argv = argv};
    if (executable.obstacle)
        warnx("%s: it cannot be preloaded, and runs on its own allocator", executable.obstacle);
    if (!executable.is_foreign) {
        launch.lends_names |= preload(ARTIFACT_MALLOC_OWNER);
        launch.lends_names |= preload(ARTIFACT_LIBRARY);
    }
    return launch;
}

void launch_exec(const struct launch *launch)
{
    setenv(MALLOC_OWNER_WARNER, text_format("%d", getpid()), 1);
    process_exec(launch->path, launch->argv);
}

const struct profile_table *launch_share_table(struct profile_options options)
{
    int segment;
    const struct profile_table *table = profile_table_create(options, &segment);
    if (!table)
        err(EXIT_FAILURE, "cannot make a shared memory segment to record in");
    char *value = text_format(PROFILE_JOIN_PREFIX "%d", segment);
    setenv("SNUG_PROFILE", value, 1);
    unsetenv("SNUG_REPORT");
    free(value);
    return table;
}
