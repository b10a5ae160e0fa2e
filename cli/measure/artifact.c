#include "measure/artifact.h"

#include "measure/text.h"

#include <err.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *built_in, *installed_in;
} files[] = {
    [ARTIFACT_LIBRARY] = {"libsnug-malloc.so.0", ".libs", LIBDIR},
    [ARTIFACT_MALLOC_OWNER] = {"malloc-owner.so", "cli/measure/.libs", PKGLIBDIR},
    [ARTIFACT_PROBE] = {"snug-probe", "cli/measure", PKGLIBEXECDIR},
    [ARTIFACT_PROFILE] = {"snug-profile", "cli/profile", PKGLIBEXECDIR},
    [ARTIFACT_LAYOUT] = {"snug-layout", "cli/layout", PKGLIBEXECDIR},
    [ARTIFACT_WORKLOAD] = {"workload", "bench", nullptr},
    [ARTIFACT_STATIC] = {"workload-static", "bench", nullptr},
    [ARTIFACT_RANDOM] = {"random", "bench", nullptr},
    [ARTIFACT_POSES] = {"poses", "bench", nullptr},
};

static const char *chosen_build;

void artifact_use_build(const char *directory)
{
    chosen_build = directory;
}

static char *find_in(const char *root, const char *directory, const char *name)
{
    char *path = text_format("%s/%s/%s", root, directory, name);
    char *found = realpath(path, nullptr);
    free(path);
    return found;
}

/* Goes up from `here` as far as `bindir`, where it was installed, and `directory` differ, then down
 * to `directory`. */
static char *find_installed(char *here, const char *bindir, const char *directory, const char *name)
{
    size_t shared = 0;
    for (size_t i = 0; bindir[i] && bindir[i] == directory[i]; i++)
        if (bindir[i] == '/')
            shared = i + 1;
    for (size_t i = shared; bindir[i]; i++)
        if (bindir[i] == '/' && i > 0 && bindir[i - 1] != '/')
            here = dirname(here);
    char *found = find_in(here, directory + shared, name);
    return found ? found : find_in("", directory, name);
}

char *artifact_find(enum artifact file)
{
    char *self = realpath("/proc/self/exe", nullptr);
    if (!self)
        err(EXIT_FAILURE, "/proc/self/exe");
    const char *bindir = text_ends_with(self, "/snug-profile") ? PKGLIBEXECDIR "/" : BINDIR "/";
    char *here = dirname(self), *found = nullptr;

    if (chosen_build)
        found = find_in(chosen_build, files[file].built_in, files[file].name);
    else if (text_ends_with(here, "/cli/snug") || text_ends_with(here, "/cli/profile") ||
             text_ends_with(here, "/bench/runner"))
        found = find_in(dirname(dirname(here)), files[file].built_in, files[file].name);
    else if (files[file].installed_in)
        found = find_installed(here, bindir, files[file].installed_in, files[file].name);
    free(self);
    return found;
}

char *artifact_require(enum artifact file)
{
    char *found = artifact_find(file);
    if (!found)
        errx(EXIT_FAILURE, "cannot find %s: it was not built or not installed", files[file].name);
    return found;
}
