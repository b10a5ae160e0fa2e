#include "command.h"
#include "launch.h"
#include "measure/process.h"
#include "profile/report.h"
#include "supervisor.h"

#include <err.h>
#include <string.h>
#include <unistd.h>

enum { OUTPUT = 'o', ALIGN = 256, REPORT, JSON };

static const struct argp_option options[] = {
    {"align", ALIGN, "N", 0, "Give every block at least this alignment", 0},
    {"report", REPORT, nullptr, 0,
     "At the end, print on stderr what COMMAND and its children asked for and got", 0},
    {"json", JSON, nullptr, 0, "Report in JSON", 0},
    {"output", OUTPUT, "FILE", 0, "Report to FILE", 0},
    {0},
};

struct arguments {
    size_t align;
    bool reports, is_json;
    const char *output;
    const char *const *program;
};

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    struct arguments *arguments = state->input;
    if (key == ALIGN)
        arguments->align = quantity_parse("--align", text, COMMAND_MIN_ALIGN);
    else if (key == JSON)
        arguments->is_json = true;
    else if (key == OUTPUT)
        arguments->output = text;
    else if (key != REPORT)
        return command_parse_program(key, state, &arguments->program);
    arguments->reports |= key != ALIGN;
    return 0;
}

static void print_report(const struct profile_table *table, const struct arguments *arguments,
                         const struct rusage *usage, FILE *stream)
{
    static char text[REPORT_BYTES];
    struct report_subject subject = {.name = basename(arguments->program[0]),
                                     .peak_resident = (uint64_t)usage->ru_maxrss * 1024};
    if (table->process_count > 0 || arguments->is_json)
        fwrite(text, 1, report_format(table, subject, arguments->is_json, text), stream);
    else
        warnx("nothing to report: '%s' took no memory from snug", subject.name);
    if (table->has_overflowed)
        warnx("too many processes or blocks to record: the peak may be too low");
    if (stream != stderr)
        command_close_output(stream);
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
    struct arguments arguments = {};
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, nullptr, &arguments);

    struct launch launch = launch_prepare(arguments.program);
    process_set_min_align(arguments.align);
    /* Only a report, or a name for a library that lasts as long as we do, needs us to stay. */
    if (!arguments.reports && !launch.lends_names)
        launch_exec(&launch);

    FILE *stream = arguments.output ? command_open_output(arguments.output, -1) : stderr;
    struct profile_options counting = {.interval = 1, .has_histogram = true, .is_for_tree = true};
    const struct profile_table *table = arguments.reports ? launch_share_table(counting) : nullptr;
    pid_t child = supervisor_fork();
    if (!child)
        launch_exec(&launch);
    struct rusage usage;
    int status = supervisor_wait(child, &usage);
    if (table)
        print_report(table, &arguments, &usage, stream);
    supervisor_exit(status);
}
