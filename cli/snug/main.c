#include "command.h"
#include "config.h"
#include "measure/artifact.h"
#include "measure/process.h"
#include "measure/text.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: snug COMMAND [OPTION...]\n"
    "Run programs on the snug allocator, and measure what alignment costs.\n"
    "\n"
    "  run       Run a program on snug, and report what it asked for and got\n"
    "  profile   Show where a program's memory is, and what alignment costs, by call site\n"
    "  compare   Time a program under glibc, other allocators and snug\n"
    "  overhead  Measure bytes and nanoseconds per block, by size and alignment\n"
    "  layout    Show the padding in C structs, and the order that removes it\n"
    "\n"
    "  snug run --report -- sort words.txt\n"
    "  snug profile -- ./server\n"
    "  snug compare --align 16,64 -- python3 build.py\n"
    "  snug overhead --size 100,4k --align 64,4k\n"
    "\n"
    "See 'snug COMMAND --help' or snug(1) for options, and 'snug --version'.\n";

/* These are programs of their own, so that only they pay for loading their libraries. */
[[noreturn]] static void hand_over(enum artifact helper, const char *needs, char **argv)
{
    char *path = artifact_find(helper);
    if (!path)
        errx(EXIT_FAILURE, "'%s' was not built: it needs %s when snug is configured", argv[0],
             needs);
    process_exec(path, (const char *const *)argv);
}

static int command_profile([[maybe_unused]] int argc, char **argv)
{
    hand_over(ARTIFACT_PROFILE, "libdw, GLib, libiberty, protobuf-c and zlib", argv);
}

static int command_layout([[maybe_unused]] int argc, char **argv)
{
    hand_over(ARTIFACT_LAYOUT, "libclang", argv);
}

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"run", command_run},           {"profile", command_profile}, {"compare", command_compare},
    {"overhead", command_overhead}, {"layout", command_layout},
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
    errx(EXIT_USAGE, "'%s' is not run, profile, compare, overhead or layout; see 'snug --help'",
         word);
}

int main(int argc, char **argv)
{
    command_start();
    if (argc < 2) {
        fputs(help, stderr);
        return EXIT_USAGE;
    }
    int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) || ferror(stdout))
        err(EXIT_FAILURE, "cannot write the output");
    return status;
}
