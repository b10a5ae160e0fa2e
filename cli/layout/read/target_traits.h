/* What a few lines of C tell about a compiler and its target, under the user's flags. */
#ifndef LAYOUT_TARGET_TRAITS_H
#define LAYOUT_TARGET_TRAITS_H

#include <glib.h>
#include <snug/layout.h>

struct target_traits {
    char *triple;
    char *compiler; /* "gcc 12.2.0" */
    snug_target rules;
    unsigned major_version;
    bool is_clang;
    bool has_dwarf_5;        /* whose debug information has alignments and _Atomic */
    bool has_library;        /* a C library's headers are installed */
    bool is_readable;        /* its debug information is DWARF, in ELF or COFF */
    bool foreign_bit_fields; /* Microsoft's under GNU rules, as with -mms-bitfields */
};

/* Each is false, with the diagnostics in `errors`, if the flags are refused. `command` starts with
 * the compiler; libclang takes flags alone. */
typedef bool traits_reader(const GPtrArray *command, const char *directory,
                           struct target_traits *traits, GString *errors);
traits_reader target_traits_from_compiler, target_traits_from_libclang;

#endif
