/* What a record's members cover, and so what is padding. */
#ifndef SNUG_LAYOUT_COVERAGE_H
#define SNUG_LAYOUT_COVERAGE_H

#include "layout/field.h"
#include <snug/align.h>

struct coverage {
    uint64_t end; /* in bits */
    uint64_t bits;
    uint64_t bytes;
};

static inline uint64_t bytes_for(uint64_t bits)
{
    return SNUG_ALIGN_UP(8, bits) / 8;
}

/* Members must come in order of offset. They may overlap. */
static inline void coverage_add(struct coverage *covered, uint64_t offset, uint64_t bits)
{
    uint64_t end = offset + bits;
    if (!bits || end <= covered->end)
        return;
    covered->bits += end - larger(offset, covered->end);
    covered->bytes += bytes_for(end) - larger(offset / 8, bytes_for(covered->end));
    covered->end = end;
}

static inline snug_layout coverage_layout(const struct coverage *covered, uint64_t size,
                                          uint64_t align)
{
    return (snug_layout){
        .size = size,
        .align = align,
        .padding = size - covered->bytes,
        .tail_padding = size - bytes_for(covered->end),
        .padding_bits = 8 * size - covered->bits,
    };
}

#endif
