#include "measure/contenders.h"

#include "config.h"
#include "measure/artifact.h"
#include "measure/process.h"
#include "measure/quantity.h"
#include "measure/text.h"

#include <err.h>
#include <gnu/lib-names.h>
#include <gnu/libc-version.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* glibc is preloaded like the rest, to displace an allocator that a program was linked with. */
static const struct {
    const char *name, *sonames[2];
} packaged[] = {
    {"glibc", {LIBC_SO}},
    {"jemalloc", {"libjemalloc.so.2"}},
    {"gperftools", {"libtcmalloc_minimal.so.4", "libtcmalloc.so.4"}},
    {"mimalloc", {"libmimalloc.so.3", "libmimalloc.so.2"}},
};

static bool has_name(const struct contenders *contenders, const char *name)
{
    for (size_t i = 0; i < contenders->count; i++)
        if (!strcmp(contenders->list[i].name, name))
            return true;
    return false;
}

static char *unique_name(const struct contenders *contenders, const char *wanted)
{
    char *base = text_printable(wanted), *name = text_format("%s", base);
    for (int number = 2; has_name(contenders, name); number++) {
        free(name);
        name = text_format("%s (%d)", base, number);
    }
    free(base);
    return name;
}

/* Returns why the library cannot be entered, or NULL once it is. */
static char *enter(struct contenders *contenders, const char *name, const char *library,
                   size_t min_align)
{
    if (contenders->count == CONTENDER_LIMIT)
        errx(EXIT_USAGE, "more than %d allocators to compare", CONTENDER_LIMIT);
    struct contender contender = {
        .library = library,
        .preload = process_preload_name(library),
        .min_align = min_align,
    };
    char *probe = artifact_require(ARTIFACT_PROBE);
    const char *argv[] = {probe, "identify", nullptr};
    struct outcome outcome = trial_run(&(struct trial){.argv = argv, .timeout = 30}, &contender);
    free(probe);
    if (outcome.failure) {
        free(outcome.output);
        return outcome.failure;
    }

    outcome.output[strcspn(outcome.output, "\n")] = '\0';
    contender.name = unique_name(contenders, name);
    contender.version = strcmp(library, LIBC_SO) ? text_printable(outcome.output)
                                                 : text_format("glibc %s", gnu_get_libc_version());
    contender.is_snug = !strcmp(contender.version, PACKAGE_STRING);
    contenders->list[contenders->count++] = contender;
    outcome_clear(&outcome);
    return nullptr;
}

bool contenders_add_packaged(struct contenders *contenders, const char *name)
{
    size_t index = 0;
    while (strcmp(packaged[index].name, name) != 0)
        if (++index == COUNT_OF(packaged))
            errx(EXIT_USAGE, "'%s' is not glibc, jemalloc, gperftools or mimalloc", name);

    for (size_t i = 0; i < COUNT_OF(packaged->sonames) && packaged[index].sonames[i]; i++) {
        char *failure = enter(contenders, name, packaged[index].sonames[i], 0);
        if (!failure)
            return true;
        if (index == 0)
            errx(EXIT_FAILURE, "cannot measure on glibc: %s", failure);
        free(failure);
    }
    return false;
}

void contenders_add_all_packaged(struct contenders *contenders)
{
    for (size_t i = 0; i < COUNT_OF(packaged); i++)
        contenders_add_packaged(contenders, packaged[i].name);
}

/* "libfoo.so.2" is called "foo". */
static char *name_of(const char *library)
{
    const char *name = basename(library);
    if (!strncmp(name, "lib", 3) && name[3] && name[3] != '.')
        name += 3;
    const char *suffix = strstr(name, ".so");
    return text_format(
        "%.*s", (int)(suffix && suffix > name ? (size_t)(suffix - name) : strlen(name)), name);
}

static void add_library(struct contenders *contenders, const char *argument)
{
    size_t name_length = strcspn(argument, "=/");
    bool is_named = name_length && argument[name_length] == '=' && access(argument, F_OK);
    const char *given = is_named ? argument + name_length + 1 : argument;
    char *name = is_named ? text_format("%.*s", (int)name_length, argument) : name_of(given);

    /* A bare name that is no file here is left for the loader to find. */
    const char *library = realpath(given, nullptr);
    if (!library && (!*given || strchr(given, '/')))
        err(EXIT_USAGE, "--vs: '%s'", given);
    char *failure = enter(contenders, name, library ? library : given, 0);
    if (failure)
        errx(EXIT_USAGE, "--vs: '%s' is not an allocator that can be preloaded here (%s)", given,
             failure);
    free(name);
}

void library_list_add(struct library_list *libraries, const char *argument)
{
    if (libraries->count == CONTENDER_LIMIT)
        errx(EXIT_USAGE, "--vs: more than %d libraries", CONTENDER_LIMIT);
    libraries->arguments[libraries->count++] = argument;
}

void contenders_add_libraries(struct contenders *contenders, const struct library_list *libraries)
{
    for (size_t i = 0; i < libraries->count; i++)
        add_library(contenders, libraries->arguments[i]);
}

void contenders_add_snug(struct contenders *contenders, size_t min_align)
{
    char *name = min_align ? text_format("snug/%zu", min_align) : text_format("snug");
    char *library = artifact_require(ARTIFACT_LIBRARY);
    char *failure = enter(contenders, name, library, min_align);
    if (failure)
        errx(EXIT_FAILURE, "cannot preload %s: %s", library, failure);
    free(name);
}
