/* The attributes that bear on layout.
 *
 * libclang does not give the value in `aligned(...)`, but prints its expression. A number is read
 * at once. Anything else is evaluated by a later parse. */
#ifndef LAYOUT_ATTRIBUTES_H
#define LAYOUT_ATTRIBUTES_H

#include "read/constants.h"

struct attributes {
    uint64_t align;
    bool has_unread_align; /* so `align` may be too low */
    bool packed;
    bool ms_struct;
    bool under_pragma;       /* #pragma pack, whose value libclang hides */
    const char *unsupported; /* what the engine cannot model, or NULL */
};

struct attributes attributes_of(CXCursor declaration, struct constants *constants);
bool attributes_include_aligned(CXCursor declaration);

#endif
