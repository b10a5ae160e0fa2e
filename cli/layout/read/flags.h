/* Lists of compiler flags. Each owns its strings. */
#ifndef LAYOUT_FLAGS_H
#define LAYOUT_FLAGS_H

#include <glib.h>

#define CXX_FILES "*.cc|*.C|*.hh|*.[chit]pp|*.[CH]PP|*.?xx|*.?++|*.tcc"
#define FLAGS_FOR_ONE_TARGET "-m*|--sysroot=*|-isysroot*|-*specs=*"

GPtrArray *flags_new(void);
GPtrArray *flags_copy(const GPtrArray *flags);
G_GNUC_PRINTF(2, 3) void flags_add(GPtrArray *flags, const char *format, ...);
void flags_add_words(GPtrArray *flags, const char *words);
void flags_append(GPtrArray *flags, const GPtrArray *more);

/* `patterns` are those of text_matches. */
void flags_remove(GPtrArray *flags, const char *patterns);
char *flags_join(const GPtrArray *flags);

/* What follows `prefix` in the last flag that starts with it, or NULL. */
const char *flags_value(const GPtrArray *flags, const char *prefix);

/* A new list in which each flag and its value are one word: `-I dir` becomes `-Idir`. */
GPtrArray *flags_join_values(const GPtrArray *words);

/* Macros and header paths, which differ from file to file and say nothing of the machine. */
bool flag_is_for_preprocessor(const char *flag);

/* Flags that choose what is written, linked or warned of, and so have no bearing on a layout. */
bool flag_is_for_output(const char *flag);

#endif
