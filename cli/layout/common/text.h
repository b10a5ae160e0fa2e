/* Strings, paths, and text for a terminal. */
#ifndef LAYOUT_TEXT_H
#define LAYOUT_TEXT_H

#include "common/scratch.h"
#include "measure/text.h"
#include <stdint.h>

/* Whether `text` matches any of the shell patterns, which | separates. */
bool text_matches(const char *text, const char *patterns);

/* text_printable's copy, which lasts as long as `scratch`. */
const char *text_keep_printable(Scratch *scratch, const char *text);

/* Appends each line of the formatted text, made printable. */
G_GNUC_PRINTF(2, 3) void text_append_lines(GString *messages, const char *format, ...);

/* The part of `path` that is below `directory`, or NULL if it is elsewhere. */
const char *path_below(const char *directory, const char *path);

/* The one absolute name of a file, interned, so that pointers can be compared. A relative path
 * starts at `directory`, unless that is NULL. */
const char *path_resolve(const char *path, const char *directory);

/* The columns that printable text takes. */
int text_width(const char *text);

/* Returned by value, so that several can be arguments of one printf. */
struct phrase {
    char text[48];
};

/* "1 byte", "2 bytes". */
struct phrase text_count(uint64_t count, const char *noun);

/* Whole bytes as a plain number; otherwise "4:3" for an offset and "3 bits" for a size. */
struct phrase text_offset(uint64_t bits, bool as_bits);
struct phrase text_size(uint64_t bits, bool as_bits);

/* Each style is the parameters of an ANSI escape. */
#define STYLE_PLAIN ""
#define STYLE_BOLD "1"
#define STYLE_FAINT "2"
#define STYLE_WASTE "31"
#define STYLE_GOOD "32"
#define STYLE_NOTICE "1;33"

void text_use_colour(bool wanted);
void text_put(const char *style, char letter);
G_GNUC_PRINTF(2, 3) void text_print(const char *style, const char *format, ...);

#endif
