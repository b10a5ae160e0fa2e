#include "command.h"
#include "measure/home.h"
#include "measure/process.h"
#include "measure/text.h"
#include "relay.h"
#include "report/ledger.h"
#include "target.h"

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

/* Every process that the command starts adds to this one ledger, so the report needs none of them
 * to keep its stderr or to exit cleanly. */
static const struct ledger *share_ledger(void)
{
    int fd = process_scratch_file();
    struct ledger *ledger = MAP_FAILED;
    if (!ftruncate(fd, sizeof *ledger))
        ledger = mmap(NULL, sizeof *ledger, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (ledger == MAP_FAILED)
        err(EXIT_FAILURE, "cannot make room for the report");
    ledger->magic = LEDGER_MAGIC;

    char *path = process_fd_path(fd), *value = text_format(LEDGER_PREFIX "%s", path);
    setenv("SNUG_REPORT", value, 1);
    free(value);
    free(path);
    return ledger;
}

static void print_report(const struct ledger *ledger, const char *name, const struct rusage *usage)
{
    static char text[LEDGER_TEXT_BYTES];
    unsigned long long processes = ledger->processes;
    if (!processes) {
        warnx("nothing to report: '%s' took no memory from snug", name);
        return;
    }
    char *title = processes == 1 ? text_format("%s", name)
                                 : text_format("%s (%llu processes; peaks are the largest one's)",
                                               name, processes);
    fwrite(text, 1, ledger_format(ledger, title, (uint64_t)usage->ru_maxrss * 1024, text), stderr);
    free(title);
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

    struct target target = target_find(arguments.program[0]);
    if (target.obstacle)
        warnx("%s: it cannot be preloaded, and runs on its own allocator", target.obstacle);
    const char *library = home_require(HOME_LIBRARY), *preload = process_preload_name(library);
    if (!target.is_foreign)
        process_preload(preload);
    process_set_min_align(arguments.align);

    /* Only a report, or a name for the library that lasts as long as we do, needs us to stay. */
    if (!arguments.reports && preload == library)
        process_exec(target.path, arguments.program);

    const struct ledger *ledger = arguments.reports ? share_ledger() : NULL;
    struct rusage usage;
    int status = relay_run(target.path, arguments.program, &usage);
    if (ledger)
        print_report(ledger, basename(arguments.program[0]), &usage);
    relay_exit(status);
}
