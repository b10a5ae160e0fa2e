#include "snug/command.h"
#include "snug/supervisor.h"
#include "views.h"

#include <err.h>
#include <errno.h>
#include <limits.h>
#include <unistd.h>

enum { OUTPUT = 'o', SAMPLE = 256, PID, INPUT, TOP, DEPTH, TERMINAL, JSON, SVG, PPROF };

static const struct argp_option options[] = {
    {"sample", SAMPLE, "BYTES", 0, "Record one block per BYTES allocated (1M); 1 records all", 0},
    {"pid", PID, "PID", 0, "Look at a process that runs with SNUG_PROFILE=on", 0},
    {"input", INPUT, "FILE", 0, "Read what snug_write_profile saved", 0},
    {"top", TOP, "N", 0, "Show N sites in each ranking (5)", 0},
    {"depth", DEPTH, "N", 0, "Tell sites apart by N frames (3)", 0},
    {"json", JSON, nullptr, 0, "Print every site, with its whole stack, as JSON", 0},
    {"svg", SVG, nullptr, 0, "Print a picture", 0},
    {"pprof", PPROF, nullptr, 0, "Print a file for Go's pprof", 0},
    {"output", OUTPUT, "FILE", 0, "Print to FILE", 0},
    {0},
};

struct arguments {
    size_t interval;
    pid_t pid;
    const char *input, *output;
    const char *const *program;
    int view;
    struct summary_options summary;
};

static pid_t parse_pid(const char *text, struct argp_state *state)
{
    guint64 pid = 0;
    if (!g_ascii_string_to_unsigned(text, 10, 1, INT_MAX, &pid, nullptr))
        argp_error(state, "--pid: '%s' is not a process ID", text);
    return (pid_t)pid;
}

static void check_arguments(const struct arguments *arguments, struct argp_state *state)
{
    int sources = !!arguments->program + !!arguments->pid + !!arguments->input;
    if (sources != 1)
        argp_error(state, sources ? "give only one of a command, --pid and --input"
                                  : "missing the command to run, --pid or --input");
    if (arguments->interval && !arguments->program)
        argp_error(state, "--sample is for a command; a process takes it from SNUG_PROFILE");
    if (arguments->view == PPROF && !arguments->output && isatty(STDOUT_FILENO))
        argp_error(state, "--pprof is not text: give -o FILE");
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    struct arguments *arguments = state->input;
    if (key == SAMPLE)
        arguments->interval =
            quantity_parse("--sample", text, QUANTITY_RANGE(1, PROFILE_LARGEST_INTERVAL));
    else if (key == PID)
        arguments->pid = parse_pid(text, state);
    else if (key == INPUT)
        arguments->input = text;
    else if (key == OUTPUT)
        arguments->output = text;
    else if (key == TOP)
        arguments->summary.rows = quantity_parse("--top", text, QUANTITY_SIZE);
    else if (key == DEPTH)
        arguments->summary.depth = quantity_parse("--depth", text, QUANTITY_SIZE);
    else if (key >= JSON && key <= PPROF && arguments->view != TERMINAL && arguments->view != key)
        argp_error(state, "give only one of --json, --svg and --pprof");
    else if (key >= JSON && key <= PPROF)
        arguments->view = key;
    else if (key == ARGP_KEY_END)
        check_arguments(arguments, state);
    else if (key != ARGP_KEY_NO_ARGS)
        return command_parse_program(key, state, &arguments->program);
    return 0;
}

static void print_view(const struct profile *profile, const struct arguments *arguments,
                       FILE *stream)
{
    if (arguments->view == JSON) {
        view_json(profile, stream);
    } else if (arguments->view == PPROF) {
        view_pprof(profile, stream);
    } else {
        struct summary summary = summary_make(profile, arguments->summary);
        (arguments->view == SVG ? view_svg : view_terminal)(&summary, stream);
    }
}

int main(int argc, char **argv)
{
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "[--] COMMAND [ARGUMENT...]\n--pid PID\n--input FILE",
        .doc = "Show which call sites hold a program's memory, which never free it, and what their "
               "alignments cost.",
    };
    struct arguments arguments = {.view = TERMINAL, .summary = {.rows = 5, .depth = 3}};
    command_start();
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, nullptr, &arguments);

    /* A bad source must not empty the output, and a bad output must not waste a run. */
    struct source source = {};
    if (!arguments.program)
        source = arguments.pid ? source_attach(arguments.pid) : source_load(arguments.input);
    FILE *stream = command_open_output(arguments.output, STDOUT_FILENO);
    if (arguments.program)
        source =
            source_run(arguments.program,
                       arguments.interval ? (uint32_t)arguments.interval : PROFILE_DEFAULT_INTERVAL,
                       arguments.view != TERMINAL && !arguments.output);

    struct profile profile = profile_read(source);
    print_view(&profile, &arguments, stream);
    command_close_output(stream);
    supervisor_exit(source.status);
}
