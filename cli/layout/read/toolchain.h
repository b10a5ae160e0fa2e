/* A target under a set of flags: how to make libclang parse for it, and how the engine sees it. */
#ifndef LAYOUT_TOOLCHAIN_H
#define LAYOUT_TOOLCHAIN_H

#include "common/options.h"
#include <clang-c/CXCompilationDatabase.h>

struct toolchain {
    char *name;
    GPtrArray *flags;
    char *charset; /* from -finput-charset, which clang lacks; or NULL */
    bool is_cxx;
    snug_target usual;       /* as the platform's usual compiler lays types out */
    snug_target as_clang;    /* as libclang does, to check each description against */
    bool packs_everything;   /* -fpack-struct */
    bool foreign_bit_fields; /* Microsoft's under GNU rules, as with -mms-bitfields */
};

/* Most files of a project share their flags, so each toolchain is worked out once. */
struct toolchains {
    const struct options *options;
    CXCompilationDatabase database;
    GHashTable *by_flags;
};

/* Each fails after a message that names the argument at fault. `target` may be NULL. */
bool toolchains_open(struct toolchains *toolchains, const struct options *options);
const struct toolchain *toolchains_get(struct toolchains *toolchains, const char *path,
                                       const char *target);

#endif
