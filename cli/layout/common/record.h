/* What the command knows about one type on one target, whichever reader found it. Its strings are
 * safe to print, except for `path` and a new declaration, which keep their own bytes. */
#ifndef LAYOUT_RECORD_H
#define LAYOUT_RECORD_H

#include "common/scratch.h"
#include <snug/layout.h>

enum role { ROLE_FIELD, ROLE_BASE, ROLE_VIRTUAL_BASE, ROLE_VTABLE_POINTER };

struct member {
    const char *name; /* empty if it has none */
    const char *declaration;
    snug_place place;
    enum role role;
    bool is_bit_field;
    bool follows_fields;   /* a virtual base with room of its own */
    struct record *nested; /* its type or element type, if that is a record */
    struct record *inner;  /* the same, if the member defines it and gives it no name */
};

struct advice {
    snug_reordering best;
    size_t *order;           /* NULL if a constructor that cannot be seen may depend on it */
    const char *declaration; /* NULL if nothing moves, or if there is an obstacle */
    const char *obstacle;
    const struct record *after; /* the same members at their new places, if they move */
    bool moves_last_array;      /* of one element, which older code uses as a flexible one */
};

/* A description that gives the compiler's figures for a record, and so can try other orders. Its
 * members are the record's, followed by one for each that follows the fields. */
struct fit {
    const snug_target *rules; /* NULL if none was found */
    snug_type type;
    uint32_t least_pack; /* the lowest #pragma pack that fits as well as type.pack does */
    bool is_loose;       /* so another order may not have the size that it gives */
};

struct record {
    const char *name;
    const char *file; /* as it is shown */
    const char *path; /* absolute */
    unsigned line;
    const char *target;
    const char *compiler;
    uint32_t cache_line;
    bool is_union;
    bool is_inner;
    bool is_local;          /* to a function */
    bool is_ignored;        /* by a comment */
    bool has_constructors;  /* or default member initialisers, as far as its reader can tell */
    bool align_is_inferred; /* from the offsets, which cannot show all packing */
    bool hides_head;        /* bases or a vtable pointer that are not among the members */
    bool hides_tail;        /* virtual bases that are not */
    unsigned precedence;    /* among readings of one type, the highest sees most constructors */

    snug_layout layout;
    uint64_t nested_padding; /* bytes of padding inside the members, at any depth */
    struct member *members;
    size_t member_count;
    size_t base_count; /* the members before the first field */

    struct fit fit;
    const struct description *syntax; /* libclang's, while its file is being studied; or NULL */
    const char *unsupported;          /* if not NULL, why no other order can be tried */
    struct advice *advice;            /* NULL unless it was asked for and is possible */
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

/* Works out every figure for padding from the members' places. Nested records come first. */
void record_count_padding(struct record *record);

/* A new list, in which each record is followed by its inner ones, at any depth. */
GPtrArray *records_with_inner(const GPtrArray *records);

/* A copy that lasts as long as `scratch`. */
const snug_type *type_keep(Scratch *scratch, snug_type type);

/* The record inside a member that a view shows, when it has `*depth` named levels left to open. */
const struct record *member_open(const struct member *member, unsigned *depth);

bool record_has_bit_fields(const struct record *record);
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
