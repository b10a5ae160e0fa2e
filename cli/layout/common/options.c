#include "common/options.h"

#include "common/text.h"
#include <argp.h>
#include <snug/align.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { DEFAULT_DEPTH = 4 };

enum {
    TYPE = 256,
    ALL,
    EXCLUDE,
    CC,
    TARGET,
    PACK,
    CACHE_LINE,
    REORDER,
    CHECK,
    MIN_SAVING,
    KEEP_FIRST,
    KEEP_LAST,
    EFFORT,
    SUMMARY,
    EXPAND,
    JSON,
    SVG,
    COLOUR
};

static const struct argp_option known_options[] = {
    {.doc = "Which types:"},
    {nullptr, 'p', "BUILD_DIR", .doc = "Use its compile_commands.json; with no FILE, all of it"},
    {"type", TYPE, "NAME", .doc = "Only this type, wherever it is; may be repeated"},
    {"all", ALL, .doc = "Also the types in included and system headers"},
    {"exclude", EXCLUDE, "PATTERN", .doc = "Leave out these paths; may be repeated"},
    {.doc = "Whose answer:"},
    {"cc", CC, "COMPILER", .doc = "By default the build's, or the target's usual one"},
    {"target", TARGET, "T[,T...]", .doc = "Targets to compare; `all` for every built-in one"},
    {"pack", PACK, "N", .doc = "As if #pragma pack(N) were the default"},
    {"cache-line", CACHE_LINE, "N", .doc = "Bytes in a cache line, instead of the target's"},
    {.doc = "Reordering:"},
    {"reorder", REORDER, .doc = "Print the smallest declaration; no file is edited"},
    {"check", CHECK, .doc = "Exit with 1 if a type could shrink or is unchecked"},
    {"min-saving", MIN_SAVING, "BYTES", .doc = "Pass over smaller savings"},
    {"keep-first", KEEP_FIRST, "N", .doc = "Do not move the first N members"},
    {"keep-last", KEEP_LAST, "N", .doc = "Do not move the last N members"},
    {"effort", EFFORT, "N", .doc = "Steps of search for each type (default 4000000)"},
    {.doc = "Output:"},
    {"summary", SUMMARY, .doc = "One line a type, as for a whole project"},
    {"expand", EXPAND, "DEPTH", OPTION_ARG_OPTIONAL, .doc = "Open nested types (default 4 deep)"},
    {"json", JSON, .doc = "Print JSON"},
    {"svg", SVG, .doc = "Print a picture"},
    {"color", COLOUR, "WHEN", .doc = "auto, always or never"},
    {"colour", .flags = OPTION_ALIAS | OPTION_HIDDEN},
    {nullptr, 'h', .flags = OPTION_HIDDEN},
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

void complain_once(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_quark_try_string(message))
        complain("%s", g_intern_string(message));
}

#define REFUSE(...) (complain(__VA_ARGS__), exit(EXIT_TROUBLE))

static uint64_t number(const char *option, const char *text, uint64_t least, uint64_t most)
{
    guint64 value;
    if (!g_ascii_string_to_unsigned(text, 10, least, most, &value, nullptr))
        REFUSE("%s takes a number from %ju to %ju, not '%s'", option, (uintmax_t)least,
               (uintmax_t)most, text);
    return value;
}

static uint32_t power_of_two(const char *option, const char *text, uint32_t least, uint32_t most)
{
    uint32_t value = (uint32_t)number(option, text, least, most);
    if (!snug_is_power_of_two(value))
        REFUSE("%s takes a power of two, not '%s'", option, text);
    return value;
}

static void add_once(GPtrArray *strings, const char *string)
{
    if (!g_ptr_array_find_with_equal_func(strings, string, g_str_equal, nullptr))
        g_ptr_array_add(strings, g_strdup(string));
}

static void add_targets(GPtrArray *targets, const char *text)
{
    g_auto(GStrv) names = g_strsplit(*text ? text : " ", ",", -1);
    for (char **name = names; *name; name++) {
        if (!*g_strstrip(*name))
            REFUSE("--target has an empty name in '%s'", text);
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

static char *list_targets(int key, const char *text, [[maybe_unused]] void *input)
{
    if (key != ARGP_KEY_HELP_POST_DOC)
        return g_strdup(text);
    GString *list = g_string_new(text);
    for (size_t i = 0; snug_target_at(i); i++)
        g_string_append_printf(list, "\n  %s", snug_target_at(i)->name);
    return g_string_free(list, FALSE);
}

static error_t apply(int key, char *text, struct argp_state *state)
{
    struct options *options = state->input;
    switch (key) {
    case ARGP_KEY_ARG:
        g_ptr_array_add(state->quoted ? options->flags : options->files, text);
        break;
    case 'p':
        options->build_dir = text;
        break;
    case TYPE:
        add_once(options->types, text);
        break;
    case ALL:
        options->all = true;
        break;
    case EXCLUDE:
        add_once(options->excluded, text);
        break;
    case CC:
        options->compiler = text;
        break;
    case TARGET:
        add_targets(options->targets, text);
        break;
    case PACK:
        options->pack = power_of_two("--pack", text, 1, 16);
        break;
    case CACHE_LINE:
        options->cache_line = power_of_two("--cache-line", text, 8, 4096);
        break;
    case REORDER:
        options->reorder = true;
        break;
    case CHECK:
        options->check = true;
        break;
    case MIN_SAVING:
        options->min_saving = number("--min-saving", text, 0, INT64_MAX);
        break;
    case KEEP_FIRST:
        options->search.keep_first = (size_t)number("--keep-first", text, 0, UINT32_MAX);
        break;
    case KEEP_LAST:
        options->search.keep_last = (size_t)number("--keep-last", text, 0, UINT32_MAX);
        break;
    case EFFORT:
        options->search.effort = number("--effort", text, 1, INT64_MAX);
        break;
    case SUMMARY:
        options->summary = true;
        break;
    case EXPAND:
        options->depth =
            text ? (unsigned)number("--expand", text, 0, SNUG_LAYOUT_MAX_DEPTH) : DEFAULT_DEPTH;
        break;
    case JSON:
    case SVG:
        set_format(options, key == JSON ? FORMAT_JSON : FORMAT_SVG);
        break;
    case COLOUR:
        options->colour = wants_colour(text);
        break;
    case 'h':
        argp_state_help(state, stdout, ARGP_HELP_STD_HELP);
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

void options_parse(struct options *options, int argc, char **argv)
{
    static const struct argp parser = {
        .options = known_options,
        .parser = apply,
        .args_doc = "FILE... [-- COMPILER_FLAGS]\n-p BUILD_DIR",
        .doc = "Shows how structs, unions and classes are laid out, and how small they could be. "
               "A FILE is C or C++ source, or an object, library or program built with -g."
               "\vBuilt-in targets:",
        .help_filter = list_targets,
    };
    *options = (struct options){
        .files = g_ptr_array_new(),
        .types = g_ptr_array_new_with_free_func(g_free),
        .excluded = g_ptr_array_new_with_free_func(g_free),
        .targets = g_ptr_array_new_with_free_func(g_free),
        .flags = g_ptr_array_new(),
        .colour = wants_colour("auto"),
    };
    static char name[] = "snug layout";
    argv[0] = name;
    argp_err_exit_status = EXIT_TROUBLE;
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, nullptr, options);

    if (options->files->len == 0 && !options->build_dir)
        REFUSE("name at least one file, or a project with -p; try 'snug layout --help'");
    options->summary |= options->files->len == 0 && options->types->len == 0;
    if (options->targets->len == 0)
        g_ptr_array_add(options->targets, nullptr);
}
