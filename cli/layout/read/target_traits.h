/* What a few lines of C tell about a compiler and its target, under the user's flags. */
#ifndef LAYOUT_TARGET_TRAITS_H
#define LAYOUT_TARGET_TRAITS_H

#include <glib.h>
#include <snug/layout.h>

struct target_traits {
    const char *triple;
    char compiler[sizeof "clang 255.255.255"];
    snug_target rules;
    unsigned standard; /* of the language: 23 for C23, and 0 before 2011 */
    bool is_clang;
    bool has_dwarf_5;        /* whose debug information has alignments and _Atomic */
    bool has_library;        /* a C library's headers are installed */
    bool is_readable;        /* its debug information is DWARF, in ELF or COFF */
    bool foreign_bit_fields; /* Microsoft's under GNU rules, as with -mms-bitfields */
};

/* False, with the diagnostics in `errors`, if the flags are refused. `command` starts with the
 * compiler; libclang takes flags alone. */
bool target_traits_read(struct target_traits *traits, bool by_libclang, const GPtrArray *command,
                        const char *directory, GString *errors);

#endif
