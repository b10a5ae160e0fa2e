/* Numbers as people type them: 4096, 4k, 4KiB, 1.5 MB, 0x1000. Every unit is a power of 1024. */
#ifndef SNUG_QUANTITY_H
#define SNUG_QUANTITY_H

#include <stddef.h>

enum { EXIT_USAGE = 2, QUANTITY_LIMIT = 1 << 30, QUANTITY_LIST_LIMIT = 64 };

struct quantity_rule {
    size_t least, most;
    bool power_of_two;
};

#define QUANTITY_RANGE(least, most) ((struct quantity_rule){least, most, false})
#define QUANTITY_SIZE QUANTITY_RANGE(1, QUANTITY_LIMIT)
#define QUANTITY_ALIGNMENT ((struct quantity_rule){1, QUANTITY_LIMIT, true})

struct quantity_list {
    size_t count;
    size_t values[QUANTITY_LIST_LIMIT];
};

/* Both exit with EXIT_USAGE, after a message that names `option` and the text, if it is bad. */
size_t quantity_parse(const char *option, const char *text, struct quantity_rule rule);

/* Adds the comma-separated values that `list` does not hold yet. */
void quantity_parse_list(const char *option, const char *text, struct quantity_rule rule,
                         struct quantity_list *list);

struct quantity_range {
    size_t least, most;
};

/* LEAST,MOST, or one value for both. */
struct quantity_range quantity_parse_range(const char *option, const char *text,
                                           struct quantity_rule rule);

#endif
