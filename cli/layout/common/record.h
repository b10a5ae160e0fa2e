/* What the command knows about one type on one target. It no longer depends on libclang, and its
 * strings are safe to print, except for a declaration, which keeps the file's own bytes. */
#ifndef LAYOUT_RECORD_H
#define LAYOUT_RECORD_H

#include <glib.h>
#include <snug/layout.h>

struct member {
    const char *name; /* empty if it has none */
    const char *declaration;
    snug_place place;
    bool is_bit_field;
    const struct record *inner; /* its type or element type, if that has no name of its own */
};

struct advice {
    snug_reordering best;
    size_t *order;
    const char *declaration; /* NULL if nothing moves, or if there is an obstacle */
    const char *obstacle;
    bool moves_last_array; /* of one element, which older code uses as a flexible one */
};

struct record {
    const char *name;
    const char *file;
    unsigned line;
    const char *target;
    uint32_t cache_line;
    bool is_union;
    bool is_inner;
    snug_layout layout;
    struct member *members;
    size_t member_count;

    const char *unsupported; /* if not NULL, why the figures are the compiler's */
    bool hides_head;
    bool hides_tail;
    const struct advice *advice; /* NULL unless it was asked for and is possible */
};

enum span_kind { SPAN_MEMBER, SPAN_HOLE, SPAN_TAIL, SPAN_HIDDEN };

/* In bits. */
struct span {
    enum span_kind kind;
    uint64_t start;
    uint64_t bits;
    size_t member;
};

/* The members in order of offset, and what lies between them. Members may overlap. */
GArray *record_spans(const struct record *record);
#define SPAN_AT(spans, index) (&g_array_index(spans, struct span, index))
const char *span_label(const struct record *record, const struct span *span);

/* The block that snug's heap gives to an object of `size` bytes with the record's alignment. */
uint64_t record_heap_block(const struct record *record, uint64_t size);

bool record_can_shrink(const struct record *record);

/* `base` is the bit offset of the member's record in the outermost one. */
bool member_is_misaligned(const struct member *member, uint64_t base);
bool member_splits_line(const struct member *member, uint64_t base, uint32_t cache_line);

/* Its name, or its declaration if it has none. */
const char *member_label(const struct member *member);

/* One type on each target that has it: an array of struct record pointers. */
typedef GPtrArray Versions;
#define VERSION_AT(versions, index) ((const struct record *)(versions)->pdata[index])

#endif
