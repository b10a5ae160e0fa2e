#include "common/options.h"

#include "common/text.h"
#include <getopt.h>
#include <snug/align.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char help[] =
    "Usage: snug layout FILE... [OPTION...] [-- COMPILER_FLAGS]\n"
    "Shows how the structs and unions defined in C or C++ files are laid out.\n"
    "\n"
    "  --type NAME         only this type, wherever it is defined; may be repeated\n"
    "  --all               also the types in the files that FILE includes\n"
    "  --target T[,T...]   targets to compare; `all` for every built-in one\n"
    "  --pack N            as if #pragma pack(N) were the default\n"
    "  --cache-line N      bytes in a cache line, instead of the target's\n"
    "  -p BUILD_DIR        take flags from BUILD_DIR/compile_commands.json\n"
    "\n"
    "  --reorder           print the smallest declaration; no file is edited\n"
    "  --check             list the types that could shrink, and exit with 1 if any can\n"
    "  --keep-first N      do not move the first N members\n"
    "  --keep-last N       do not move the last N members\n"
    "  --effort N          steps to search for in each type (default 4000000)\n"
    "\n"
    "  --json              print JSON\n"
    "  --svg               print a picture\n"
    "  --color WHEN        auto, always or never\n"
    "  -h, --help          print this help\n"
    "\n"
    "Built-in targets:\n";

enum {
    TYPE = 256,
    ALL,
    TARGET,
    PACK,
    CACHE_LINE,
    REORDER,
    CHECK,
    KEEP_FIRST,
    KEEP_LAST,
    EFFORT,
    JSON,
    SVG,
    COLOUR
};

static const struct option long_options[] = {
    {"type", required_argument, NULL, TYPE},
    {"all", no_argument, NULL, ALL},
    {"target", required_argument, NULL, TARGET},
    {"pack", required_argument, NULL, PACK},
    {"cache-line", required_argument, NULL, CACHE_LINE},
    {"reorder", no_argument, NULL, REORDER},
    {"check", no_argument, NULL, CHECK},
    {"keep-first", required_argument, NULL, KEEP_FIRST},
    {"keep-last", required_argument, NULL, KEEP_LAST},
    {"effort", required_argument, NULL, EFFORT},
    {"json", no_argument, NULL, JSON},
    {"svg", no_argument, NULL, SVG},
    {"color", required_argument, NULL, COLOUR},
    {"colour", required_argument, NULL, COLOUR},
    {"help", no_argument, NULL, 'h'},
    {0},
};

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = text_printable(message);
    fprintf(stderr, "snug layout: %s\n", safe);
}

#define REFUSE(...) (complain(__VA_ARGS__), exit(EXIT_TROUBLE))

static uint64_t number(const char *option, uint64_t least, uint64_t most)
{
    guint64 value;
    if (!g_ascii_string_to_unsigned(optarg, 10, least, most, &value, NULL))
        REFUSE("%s takes a number from %ju to %ju, not '%s'", option, (uintmax_t)least,
               (uintmax_t)most, optarg);
    return value;
}

static uint32_t power_of_two(const char *option, uint32_t least, uint32_t most)
{
    uint32_t value = (uint32_t)number(option, least, most);
    if (!snug_is_power_of_two(value))
        REFUSE("%s takes a power of two, not '%s'", option, optarg);
    return value;
}

static void add_once(GPtrArray *strings, const char *string)
{
    if (!g_ptr_array_find_with_equal_func(strings, string, g_str_equal, NULL))
        g_ptr_array_add(strings, g_strdup(string));
}

static void add_targets(GPtrArray *targets)
{
    g_auto(GStrv) names = g_strsplit(*optarg ? optarg : " ", ",", -1);
    for (char **name = names; *name; name++) {
        if (!*g_strstrip(*name))
            REFUSE("--target has an empty name in '%s'", optarg);
        if (!g_str_equal(*name, "all"))
            add_once(targets, *name);
        else
            for (size_t i = 0; snug_target_at(i); i++)
                add_once(targets, snug_target_at(i)->name);
    }
}

static void set_format(struct options *options, enum format format)
{
    if (options->format != FORMAT_TEXT && options->format != format)
        REFUSE("--json and --svg cannot be used together");
    options->format = format;
}

static bool wants_colour(const char *when)
{
    if (g_str_equal(when, "always") || g_str_equal(when, "never"))
        return g_str_equal(when, "always");
    if (!g_str_equal(when, "auto"))
        REFUSE("--color takes auto, always or never, not '%s'", when);
    const char *refused = getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(refused && *refused) &&
           g_strcmp0(getenv("TERM"), "dumb") != 0;
}

static void print_help(void)
{
    fputs(help, stdout);
    for (size_t i = 0; snug_target_at(i); i++)
        printf("  %s\n", snug_target_at(i)->name);
}

static void apply(struct options *options, int option)
{
    switch (option) {
    case 1:
        g_ptr_array_add(options->files, optarg);
        break;
    case 'p':
        options->build_dir = optarg;
        break;
    case TYPE:
        add_once(options->types, optarg);
        break;
    case ALL:
        options->all = true;
        break;
    case TARGET:
        add_targets(options->targets);
        break;
    case PACK:
        options->pack = power_of_two("--pack", 1, 16);
        break;
    case CACHE_LINE:
        options->cache_line = power_of_two("--cache-line", 8, 4096);
        break;
    case REORDER:
        options->reorder = true;
        break;
    case CHECK:
        options->check = true;
        break;
    case KEEP_FIRST:
        options->search.keep_first = (size_t)number("--keep-first", 0, UINT32_MAX);
        break;
    case KEEP_LAST:
        options->search.keep_last = (size_t)number("--keep-last", 0, UINT32_MAX);
        break;
    case EFFORT:
        options->search.effort = number("--effort", 1, INT64_MAX);
        break;
    case JSON:
    case SVG:
        set_format(options, option == JSON ? FORMAT_JSON : FORMAT_SVG);
        break;
    case COLOUR:
        options->colour = wants_colour(optarg);
        break;
    case 'h':
        print_help();
        exit(EXIT_SUCCESS);
    default: /* getopt_long has named the argument. */
        REFUSE("try 'snug layout --help'; compiler flags go after --");
    }
}

void options_parse(struct options *options, int argc, char **argv)
{
    *options = (struct options){
        .files = g_ptr_array_new(),
        .types = g_ptr_array_new_with_free_func(g_free),
        .targets = g_ptr_array_new_with_free_func(g_free),
        .flags = g_ptr_array_new(),
        .colour = wants_colour("auto"),
    };
    static char name[] = "snug layout";
    argv[0] = name;
    /* The leading - returns files in turn, so that what is left is what follows --. */
    for (int option; (option = getopt_long(argc, argv, "-hp:", long_options, NULL)) != -1;)
        apply(options, option);
    while (optind < argc)
        g_ptr_array_add(options->flags, argv[optind++]);

    if (options->files->len == 0)
        REFUSE("name at least one file; try 'snug layout --help'");
    if (options->targets->len == 0)
        g_ptr_array_add(options->targets, NULL);
}
