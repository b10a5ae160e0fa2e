/* Turns libclang's types into descriptions for the engine.
 *
 * Each record's description is checked: the engine, under clang's rules, must give libclang's own
 * figures. One that cannot be described or fails the check becomes an opaque type with libclang's
 * size, so a feature that the engine lacks never turns into a wrong number. */
#ifndef LAYOUT_MODEL_H
#define LAYOUT_MODEL_H

#include "common/scratch.h"
#include "read/attributes.h"
#include "read/classes.h"

struct description {
    snug_type type;
    CXCursor definition;
    CXCursor *fields;
    size_t field_count;
    size_t visits;              /* its members and those of the records inside it, up to a limit */
    struct class_traits traits; /* with any other reason why `type` is opaque */
    struct attributes attributes;
    bool has_unread_align; /* on a member */
    uint32_t least_pack;   /* the lowest #pragma pack that fits as well as type.pack does */
};

struct model {
    const struct toolchain *toolchain;
    const snug_target *rules;
    struct constants *constants;
    Scratch *scratch;
    GHashTable *records; /* from cursor_key to description */
};

void model_init(struct model *model, const struct toolchain *toolchain,
                struct constants *constants);
void model_clear(struct model *model);

struct description *model_describe(struct model *model, CXCursor definition);

#endif
