#include "command.h"
#include "executable.h"
#include "measure/artifact.h"
#include "measure/probe/malloc_owner.h"
#include "measure/process.h"
#include "measure/text.h"
#include "report/histogram.h"
#include "supervisor.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ALIGN = 256, REPORT };

static const struct argp_option options[] = {
    {"align", ALIGN, "N", 0, "Give every block at least this alignment", 0},
    {"report", REPORT, NULL, 0,
     "At the end, print on stderr what COMMAND and its children asked for and got", 0},
    {0},
};

struct arguments {
    size_t align;
    bool reports;
    const char *const *program;
};

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    struct arguments *arguments = state->input;
    if (key == ALIGN)
        arguments->align = quantity_parse("--align", text, COMMAND_MIN_ALIGN);
    else if (key == REPORT)
        arguments->reports = true;
    else
        return command_parse_program(key, state, &arguments->program);
    return 0;
}

/* Every process that the command starts adds to this one histogram, so the report needs none of
 * them to keep its stderr or to exit cleanly. */
static const struct histogram *share_histogram(void)
{
    int fd = process_scratch_file();
    struct histogram *histogram = MAP_FAILED;
    if (!ftruncate(fd, sizeof *histogram))
        histogram = mmap(NULL, sizeof *histogram, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (histogram == MAP_FAILED)
        err(EXIT_FAILURE, "cannot make room for the report");
    histogram->magic = HISTOGRAM_MAGIC;

    char *path = process_fd_path(fd), *value = text_format(HISTOGRAM_PREFIX "%s", path);
    setenv("SNUG_REPORT", value, 1);
    free(value);
    free(path);
    return histogram;
}

static void print_report(const struct histogram *histogram, const char *name,
                         const struct rusage *usage)
{
    static char text[HISTOGRAM_TEXT_BYTES];
    unsigned long long processes = histogram->processes;
    if (!processes) {
        warnx("nothing to report: '%s' took no memory from snug", name);
        return;
    }
    char *title = processes == 1 ? text_format("%s", name)
                                 : text_format("%s (%llu processes; peaks are the largest one's)",
                                               name, processes);
    fwrite(text, 1, histogram_format(histogram, title, (uint64_t)usage->ru_maxrss * 1024, text),
           stderr);
    free(title);
}

/* Returns whether the library goes by a name that this process lends it. */
static bool preload(enum artifact artifact)
{
    const char *library = artifact_require(artifact), *name = process_preload_name(library);
    process_preload(name);
    return name != library;
}

int command_run(int argc, char **argv)
{
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "[--] COMMAND [ARGUMENT...]",
        .doc = "Run COMMAND with snug as its malloc. Its streams, signals and exit status pass "
               "through unchanged.",
    };
    struct arguments arguments = {0};
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &arguments);

    struct executable executable = executable_find(arguments.program[0]);
    if (executable.obstacle)
        warnx("%s: it cannot be preloaded, and runs on its own allocator", executable.obstacle);
    bool lends_names = false;
    if (!executable.is_foreign) {
        lends_names |= preload(ARTIFACT_MALLOC_OWNER);
        lends_names |= preload(ARTIFACT_LIBRARY);
    }
    process_set_min_align(arguments.align);

    /* Only a report, or a name for a library that lasts as long as we do, needs us to stay. */
    const struct histogram *histogram = arguments.reports ? share_histogram() : NULL;
    pid_t child = histogram || lends_names ? supervisor_fork() : 0;
    if (!child) {
        setenv(MALLOC_OWNER_WARNER, text_format("%d", getpid()), 1);
        process_exec(executable.path, arguments.program);
    }
    struct rusage usage;
    int status = supervisor_wait(child, &usage);
    if (histogram)
        print_report(histogram, basename(arguments.program[0]), &usage);
    supervisor_exit(status);
}
