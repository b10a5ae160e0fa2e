/* The attributes that bear on layout.
 *
 * libclang does not give the value in `aligned(...)`, but prints its expression. A number is read
 * at once. Anything else becomes a question, and one more parse answers them all. */
#ifndef LAYOUT_ATTRIBUTES_H
#define LAYOUT_ATTRIBUTES_H

#include "toolchain.h"
#include <clang-c/Index.h>

struct attributes {
    uint64_t align;
    bool packed;
    bool under_pragma;       /* #pragma pack, whose value libclang hides */
    const char *unsupported; /* what the engine cannot model, or NULL */
};

struct questions {
    GHashTable *numbers; /* from a scope and an expression to 1 + an index in the arrays */
    GPtrArray *expressions;
    GArray *scopes;    /* of CXCursor */
    GArray *answers;   /* of uint64_t; 0 until known */
    GHashTable *packs; /* for pragmas.h */
};

void questions_init(struct questions *questions);
void questions_clear(struct questions *questions);
void questions_answer(struct questions *questions, const char *path, const GString *text,
                      const struct toolchain *toolchain);

struct attributes attributes_of(CXCursor declaration, struct questions *questions);
bool attributes_include_aligned(CXCursor declaration);

#endif
