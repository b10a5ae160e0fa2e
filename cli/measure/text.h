/* Memory and strings for short-lived tools. Running out of memory ends the program. */
#ifndef SNUG_TEXT_H
#define SNUG_TEXT_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Returns `pointer`, unless it is NULL. */
[[gnu::returns_nonnull]] void *must_have(void *pointer);

/* The caller owns each string returned. */
[[gnu::format(printf, 1, 2), gnu::returns_nonnull]] char *text_format(const char *format, ...);

/* A copy that is valid UTF-8: if `text` is not, each byte outside ASCII becomes '?'. */
char *text_utf8(const char *text);

/* The same, with '?' for control characters too, so that it is safe on one line of any output. */
char *text_printable(const char *text);

/* Three significant digits, never in exponent form: 0.512, 51.2, 5120. */
char *text_figure(double value);

/* 100 B, 4 KiB, 2 MiB: exact, in the largest unit that divides `bytes`. */
char *text_bytes(size_t bytes);

/* All that the file holds, from its start. */
char *text_read(int fd);

bool text_ends_with(const char *text, const char *suffix);

#endif
