/* Who answers for a target under a set of flags: its compiler if that is at hand, else libclang. */
#ifndef LAYOUT_TOOLCHAIN_H
#define LAYOUT_TOOLCHAIN_H

#include "common/options.h"
#include "read/target_traits.h"

/* What decides a toolchain. The flags are those that are not for the preprocessor. */
struct request {
    const char *recorded_compiler; /* from compile_commands.json, as are the next two; or NULL */
    const char *directory;
    GPtrArray *recorded_flags;
    GPtrArray *given_flags;
    const char *target; /* NULL for the compiler's own */
    bool is_cxx;
};

struct front_end {
    GPtrArray *command; /* NULL if this front end cannot serve */
    struct target_traits traits;
};

struct toolchain {
    const char *name;
    uint32_t cache_line;
    char *charset; /* from -finput-charset, which clang lacks; or NULL */
    bool is_cxx;
    struct front_end compiler;
    struct front_end libclang; /* beside a compiler, it only says how the types are written */
    bool adapts_types;         /* libclang was given flags to follow the target's conventions */
};

/* Most files of a project share their flags, so each toolchain is worked out once and lasts to the
 * end. NULL after a message that names the argument at fault. For the main thread only. */
const struct toolchain *toolchain_get(const struct options *options, const struct request *request);

#endif
