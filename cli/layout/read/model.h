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
#include "read/directives.h"

struct description {
    snug_type type;
    CXCursor definition;
    CXCursor *fields;
    size_t field_count;
    size_t visits;              /* its members and those of the records inside it, up to a limit */
    struct class_traits traits; /* with any other reason why `type` is opaque */
    bool is_in_doubt; /* the usual compiler may not share clang's figures, here or in what holds it
                       */
    uint32_t least_pack; /* the lowest #pragma pack that fits as well as type.pack does */
    bool is_repacked;    /* GCC gives it `closing_pack` in place of clang's type.pack */
    uint32_t closing_pack;
    bool holds_repacked; /* it, or a record inside it, is repacked */
};

struct model {
    const struct toolchain *toolchain;
    struct constants *constants;
    const struct directives *directives;
    Scratch *scratch;
    GHashTable *records;      /* from cursor_key to description */
    GPtrArray *aligned_enums; /* of snug_type */
    size_t doubts;            /* members met so far whose type is in doubt */
    size_t repacked;          /* and those whose type holds a repacked record */
};

void model_init(struct model *model, const struct toolchain *toolchain, struct constants *constants,
                const struct directives *directives);
void model_clear(struct model *model);

struct description *model_describe(struct model *model, CXCursor definition);

/* Once every record is described, applies what the usual compiler reads differently from clang. */
void model_adopt_usual_compiler(struct model *model, uint32_t default_pack);

#endif
