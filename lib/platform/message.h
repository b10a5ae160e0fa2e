/* One line on stderr, prefixed "snug: ", without allocating, locking or changing errno. */
#ifndef SNUG_MESSAGE_H
#define SNUG_MESSAGE_H

[[gnu::cold, gnu::format(printf, 1, 2)]] void message_print(const char *format, ...);

/* Untranslated, since looking for a translation allocates. */
const char *message_of_errno(void);

/* Stops the program with "snug: FAULT: ADDRESS". */
[[gnu::cold, noreturn]] void message_abort(const char *fault, const void *address);

#endif
