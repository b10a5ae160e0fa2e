/* Where GCC reads #pragma pack differently from clang. It expands no macro in the arguments, and
 * gives a record the value in force at its closing brace, not at its opening one. */
#ifndef LAYOUT_DIRECTIVES_H
#define LAYOUT_DIRECTIVES_H

#include "read/unit.h"

/* All zeros, as for a target that does not follow GCC, means that nothing differs. */
struct directives {
    GHashTable *macros; /* from a name to all its definitions; NULL unless they matter */
    GHashTable *texts;  /* by file; libclang searches the whole unit for each */
    GRegex *nested;     /* a directive that can bring a pragma into a record */
    bool has_pack;
    bool hides_macro; /* in a pragma that a macro or flag builds, so GCC may not expand it */
};

/* Renames the macros in each #pragma pack, in memory, and replaces `unit` if there were any.
 * `path`, `text` and `flags` are what `unit` was parsed from. */
void directives_adopt_gcc(struct directives *directives, Unit *unit, const char *path,
                          GString *text, const GPtrArray *flags);
void directives_clear(struct directives *directives);

/* False only if no #pragma pack lies between the record's braces. */
bool directives_may_repack(const struct directives *directives, CXCursor record);

/* Whether a base class of the declaration, or a constant such as an array bound, may rest on the
 * size that clang gives such a record. */
bool directives_may_mislead(const struct directives *directives, CXCursor declaration);

#endif
