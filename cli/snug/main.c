#include "command.h"
#include "config.h"
#include "measure/artifact.h"
#include "measure/process.h"
#include "measure/text.h"

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "Usage: snug COMMAND [OPTION...]\n"
    "Run programs on the snug allocator, and measure what alignment costs.\n"
    "\n"
    "  run       Run a program on snug, and report what it asked for and got\n"
    "  compare   Time a program under glibc, other allocators and snug\n"
    "  overhead  Measure bytes and nanoseconds per block, by size and alignment\n"
    "  layout    Show the padding in C structs, and the order that removes it\n"
    "\n"
    "  snug run --report -- sort words.txt\n"
    "  snug compare --align 16,64 -- python3 build.py\n"
    "  snug overhead --size 100,4k --align 64,4k\n"
    "\n"
    "See 'snug COMMAND --help' or snug(1) for options, and 'snug --version'.\n";

error_t command_parse_program(int key, struct argp_state *state, const char *const **program)
{
    if (key == ARGP_KEY_NO_ARGS)
        argp_error(state, "missing the command to run");
    if (key != ARGP_KEY_ARG)
        return ARGP_ERR_UNKNOWN;
    *program = (const char *const *)state->argv + state->next - 1;
    state->next = state->argc;
    return 0;
}

/* A program of its own, so that only it pays for loading libclang. */
static int command_layout(int argc, char **argv)
{
    (void)argc;
    char *path = artifact_find(ARTIFACT_LAYOUT);
    if (!path)
        errx(EXIT_FAILURE,
             "'snug layout' was not built: it needs libclang when snug is configured");
    process_exec(path, (const char *const *)argv);
}

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"run", command_run},
    {"compare", command_compare},
    {"overhead", command_overhead},
    {"layout", command_layout},
};

static int dispatch(int argc, char **argv)
{
    const char *word = argv[0];
    if (!strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help"))
        return fputs(help, stdout) < 0;
    if (!strcmp(word, "--version"))
        return puts(PACKAGE_STRING) < 0;

    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (!strcmp(word, commands[i].name)) {
            argv[0] = text_format("snug %s", word); /* argp's name for the program */
            return commands[i].run(argc, argv);
        }
    }
    errx(EXIT_USAGE, "'%s' is not run, compare, overhead or layout; see 'snug --help'", word);
}

/* Keeps our own files off the numbers of standard streams that the user has closed. Writing to one
 * still fails, and a program that we exec still finds it closed. */
static void reserve_standard_streams(void)
{
    int fd;
    do
        fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
    while (fd >= 0 && fd <= STDERR_FILENO);
    close(fd);
}

int main(int argc, char **argv)
{
    reserve_standard_streams();
    if (argc < 2) {
        fputs(help, stderr);
        return EXIT_USAGE;
    }
    argp_err_exit_status = EXIT_USAGE;
    int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) || ferror(stdout))
        err(EXIT_FAILURE, "cannot write the output");
    return status;
}
