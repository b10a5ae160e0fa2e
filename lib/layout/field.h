/* The placement rules. A member is first reduced to a field, which holds all that its target,
 * record and attributes decide. Placing a field then depends only on where the last one ended,
 * so laying out and reordering share one step. Fields and cursors count in bits. */
#ifndef SNUG_LAYOUT_FIELD_H
#define SNUG_LAYOUT_FIELD_H

#include <snug/layout.h>

/* What a record needs to know of a member's type, in bytes. */
struct shape {
    uint64_t size;
    uint64_t align;
    uint64_t plain_align; /* as if no typedef had changed it */
    uint64_t firm_align;  /* what packing cannot lower under the Microsoft rules; 0 for none */
    uint64_t array_align; /* of an array of it, if that differs; otherwise 0 */
    bool is_scalar;
    bool unlike_integer; /* has an alignment attribute or an odd size somewhere inside */
    bool has_own_align;  /* the type carries `aligned`, so clang takes all of `align` as firm */
    bool open_ended;     /* is, or ends in, a flexible or zero-length array */
    bool flexible;
    unsigned value_bits; /* the widest bit-field of this type; 0 if it cannot have one */
    unsigned depth;      /* levels of nesting inside it */
};

enum field_kind {
    FIELD_PLAIN, /* starts at the next multiple of `align` */
    FIELD_GCC_BITS,
    FIELD_CLANG_BITS,
    FIELD_MICROSOFT_BITS,
    FIELD_MICROSOFT_BREAK, /* a zero-width bit-field */
};

/* All of one type, so that memcmp finds the fields that behave alike. */
struct field {
    uint64_t kind;
    uint64_t bits;
    uint64_t align;
    uint64_t record_align; /* what it raises the record's alignment to */
    uint64_t unit;         /* the size of a bit-field's type */
    uint64_t unit_align;   /* where it moves to if it would leave its unit; 0 if it may leave */
    /* GCC treats a bit-field as an ordinary integer if it is as wide as one and happens to start
     * at a multiple of `integer_at`. It then has these two alignments. */
    uint64_t integer_at;
    uint64_t integer_align;
    uint64_t integer_record_align;
    uint64_t window; /* GCC applies `unit_align` from the last multiple of this, not from 0 */
};

struct cursor {
    uint64_t end;
    uint64_t align;
    uint64_t unit; /* Microsoft rules: the size of the open bit-field unit, or 0 */
    uint64_t room; /* and the bits still free in it, just before `end` */
};

static inline uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline bool member_is_bit_field(const snug_member *member)
{
    return member->bit_field || member->width;
}

static inline bool member_is_named(const snug_member *member)
{
    return member->name && *member->name;
}

struct field snug_field_of(const snug_target *target, const snug_type *record,
                           const snug_member *member, const struct shape *shape);

/* The alignment in bytes that the member imposes on every record that it is nested in, packed or
 * not, under the Microsoft rules. */
uint64_t snug_field_firm_align(const snug_member *member, const struct shape *shape);

struct cursor snug_cursor_start(const snug_type *record);

/* Whether the field is a Microsoft bit-field whose alignment takes effect here. */
bool snug_cursor_opens_unit(const struct cursor *cursor, const struct field *field);

/* Each adds the field to the record and returns its offset. */
uint64_t snug_cursor_place(struct cursor *cursor, const struct field *field);
uint64_t snug_cursor_overlay(struct cursor *cursor, const struct field *field);

/* The bytes in a record that ends here. */
uint64_t snug_cursor_size(const struct cursor *cursor);

#endif
