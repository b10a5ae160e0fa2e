#include "measure/quantity.h"

#include <ctype.h>
#include <err.h>
#include <snug/align.h>
#include <stdlib.h>
#include <string.h>

static const char *skip_space(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

/* The value of the text from `start` to `end`, or -1 if it is not a number with a unit. */
static double read_value(const char *start, const char *end)
{
    static const char units[] = "kmgt";
    start = skip_space(start);
    /* A leading zero is octal to some people, and to others the tail of "4,096". */
    if (!isdigit((unsigned char)start[0]) || (start[0] == '0' && isdigit((unsigned char)start[1])))
        return -1;

    char *number_end;
    double value = strtod(start, &number_end);
    const char *next = skip_space(number_end);
    const char *unit = *next ? strchr(units, tolower((unsigned char)*next)) : nullptr;
    if (unit) {
        value *= (double)(UINT64_C(1024) << 10 * (unit - units));
        next += tolower((unsigned char)next[1]) == 'i' ? 2 : 1;
    }
    if (tolower((unsigned char)*next) == 'b')
        next++;
    return skip_space(next) == end ? value : -1;
}

static size_t parse_item(const char *option, const char *text, size_t length,
                         struct quantity_rule rule)
{
    int shown = (int)length;
    double value = read_value(text, text + length);
    if (value < 0)
        errx(EXIT_USAGE, "%s: '%.*s' is not a number like 4096, 4k, 4KiB or 0x1000", option, shown,
             text);
    if (value < (double)rule.least || value > (double)rule.most)
        errx(EXIT_USAGE, "%s: '%.*s' is not between %zu and %zu", option, shown, text, rule.least,
             rule.most);
    size_t whole = (size_t)value;
    if ((double)whole != value)
        errx(EXIT_USAGE, "%s: '%.*s' is not a whole number", option, shown, text);
    if (rule.power_of_two && !snug_is_power_of_two(whole))
        errx(EXIT_USAGE, "%s: '%.*s' is not a power of two", option, shown, text);
    return whole;
}

size_t quantity_parse(const char *option, const char *text, struct quantity_rule rule)
{
    return parse_item(option, text, strlen(text), rule);
}

static void add_once(const char *option, struct quantity_list *list, size_t value)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->values[i] == value)
            return;
    if (list->count == QUANTITY_LIST_LIMIT)
        errx(EXIT_USAGE, "%s: more than %d values", option, QUANTITY_LIST_LIMIT);
    list->values[list->count++] = value;
}

void quantity_parse_list(const char *option, const char *text, struct quantity_rule rule,
                         struct quantity_list *list)
{
    do {
        size_t length = strcspn(text, ",");
        add_once(option, list, parse_item(option, text, length, rule));
        text += length;
    } while (*text++);
}

struct quantity_range quantity_parse_range(const char *option, const char *text,
                                           struct quantity_rule rule)
{
    struct quantity_list list = {};
    quantity_parse_list(option, text, rule, &list);
    if (list.count > 2 || list.values[0] > list.values[list.count - 1])
        errx(EXIT_USAGE, "%s: '%s' is not LEAST or LEAST,MOST", option, text);
    return (struct quantity_range){list.values[0], list.values[list.count - 1]};
}
