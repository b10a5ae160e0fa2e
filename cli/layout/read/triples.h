/* What the names of targets and compilers mean. */
#ifndef LAYOUT_TRIPLES_H
#define LAYOUT_TRIPLES_H

#include <glib.h>
#include <snug/layout.h>

/* The built-in target that a triple spells, or NULL. */
const snug_target *triple_built_in(const char *triple);

/* The built-in target's name, or else the triple. */
const char *triple_name(const char *triple);

/* Whether this machine's C library is the target's. */
bool triple_is_this_machine(const char *triple);

/* The names of the target's usual compiler, best first and between spaces, whether installed or
 * not. NULL means this machine. The caller frees them. */
char *triple_usual_compilers(const char *triple);

/* The flags under which a GCC for `machine` compiles for `triple`; NULL if none are known. */
const char *triple_gcc_flags(const char *triple, const char *machine);

/* The types behind int_fast8_t, int_fast16_t and int_fast32_t, as flags that define SNUG_FAST8 and
 * so on; NULL where they are clang's. */
const char *triple_fast_integers(const char *triple);

/* Whether the program is named as GCC and clang are, and so takes their flags. */
bool compiler_is_gnu(const char *program);
bool compiler_is_microsoft(const char *program);

/* The triple that the program's name implies, or NULL. The caller frees it. */
char *compiler_implied_triple(const char *program, const GPtrArray *flags);

#endif
