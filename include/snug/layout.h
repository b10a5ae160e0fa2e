/* Layout: where the members of a struct go on any target, the order that makes it smallest,
 * several arrays in one block, and what an access costs. Every call is thread-safe. */
#ifndef SNUG_LAYOUT_H
#define SNUG_LAYOUT_H

#include <snug/api.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

SNUG_BEGIN_DECLS

/* Limits on a description. A type must also fit the target's ptrdiff_t. */
#define SNUG_LAYOUT_MAX_DEPTH 256 /* records, arrays and typedefs inside one another */
#define SNUG_LAYOUT_MAX_ALIGN (UINT64_C(1) << 28)
#define SNUG_LAYOUT_MAX_SIZE (UINT64_C(1) << 59)

/* Describing a type. One description serves every target, and snug keeps no pointer into it. */

typedef enum snug_type_kind {
    /* Scalars that the target sizes. Signedness never changes a layout. */
    SNUG_TYPE_BOOL,
    SNUG_TYPE_CHAR,
    SNUG_TYPE_SHORT,
    SNUG_TYPE_INT,
    SNUG_TYPE_LONG,
    SNUG_TYPE_LONG_LONG,
    SNUG_TYPE_INT128,
    SNUG_TYPE_FLOAT,
    SNUG_TYPE_DOUBLE,
    SNUG_TYPE_LONG_DOUBLE,
    SNUG_TYPE_POINTER,
    /* The target's integer of that width. INTPTR also serves for size_t and ptrdiff_t. */
    SNUG_TYPE_INT8,
    SNUG_TYPE_INT16,
    SNUG_TYPE_INT32,
    SNUG_TYPE_INT64,
    SNUG_TYPE_INTPTR,
    /* Each of these reads the fields of snug_type named beside it. */
    SNUG_TYPE_ENUM,     /* min, max, packed */
    SNUG_TYPE_ARRAY,    /* element, count */
    SNUG_TYPE_FLEXIBLE, /* element: the `T name[]` that ends a record */
    SNUG_TYPE_TYPEDEF,  /* element, align: here `aligned` can also lower an alignment */
    SNUG_TYPE_ATOMIC,   /* element */
    SNUG_TYPE_OPAQUE,   /* size, align: anything else, such as a vector */
    SNUG_TYPE_STRUCT,   /* members, member_count, pack, packed, align */
    SNUG_TYPE_UNION     /* the same */
} snug_type_kind;

#define SNUG_SCALAR_KINDS (SNUG_TYPE_POINTER + 1)

typedef struct snug_type snug_type;

typedef struct snug_member {
    const char *name; /* NULL or "" for an anonymous record or an unnamed bit-field */
    const snug_type *type;
    uint64_t align; /* _Alignas or `aligned`; 0 for none */
    uint32_t width; /* of a bit-field */
    bool bit_field; /* implied by a width other than 0 */
    bool packed;
} snug_member;

struct snug_type {
    snug_type_kind kind;
    const char *name; /* optional; only errors use it */
    const snug_member *members;
    size_t member_count;
    const snug_type *element;
    uint64_t count;
    uint64_t size;
    uint64_t align; /* `aligned` on the type; 0 for none */
    uint32_t pack;  /* the #pragma pack in force where the record is defined; 0 for none */
    bool packed;
    int64_t min;  /* the lowest enumerator, if it is negative */
    uint64_t max; /* the highest, if it is positive */
};

/* Shorthand for C. Each is a compound literal, so it lasts as long as the block it is in:
 *
 *     const snug_type *point = SNUG_STRUCT_OF(SNUG_MEMBER("tag", SNUG_SCALAR(CHAR)),
 *                                             SNUG_MEMBER("x", SNUG_SCALAR(DOUBLE)));
 */
/* clang-format off */
#define SNUG_SCALAR(KIND) (&(const snug_type){.kind = SNUG_TYPE_##KIND})
#define SNUG_ARRAY_OF(of, length) \
    (&(const snug_type){.kind = SNUG_TYPE_ARRAY, .element = (of), .count = (length)})
#define SNUG_FLEXIBLE_OF(of) (&(const snug_type){.kind = SNUG_TYPE_FLEXIBLE, .element = (of)})
#define SNUG_MEMBER(called, of) {.name = (called), .type = (of)}
#define SNUG_BIT_FIELD(called, of, bits) \
    {.name = (called), .type = (of), .width = (bits), .bit_field = true}
#define SNUG_MEMBERS(...) \
    .members = (const snug_member[]){__VA_ARGS__}, \
    .member_count = sizeof((const snug_member[]){__VA_ARGS__}) / sizeof(snug_member)
#define SNUG_STRUCT_OF(...) \
    (&(const snug_type){.kind = SNUG_TYPE_STRUCT, SNUG_MEMBERS(__VA_ARGS__)})
#define SNUG_UNION_OF(...) (&(const snug_type){.kind = SNUG_TYPE_UNION, SNUG_MEMBERS(__VA_ARGS__)})
/* clang-format on */

/* Targets are plain data: copy one and change it to describe another, or a compiler flag. */

typedef enum snug_rules {
    SNUG_RULES_GCC,   /* the GNU rules */
    SNUG_RULES_CLANG, /* the same, but for _Atomic and bit-fields with an alignment of their own */
    SNUG_RULES_MICROSOFT,
    SNUG_RULES_CLANG_MICROSOFT /* as clang follows those, which differs around `aligned` */
} snug_rules;

typedef struct snug_scalar {
    uint8_t size;  /* 0 if the target lacks the type */
    uint8_t align; /* as a member of a struct */
} snug_scalar;

typedef struct snug_target {
    const char *name;
    snug_rules rules;
    snug_scalar scalars[SNUG_SCALAR_KINDS];
    uint32_t max_align;  /* __BIGGEST_ALIGNMENT__ */
    uint32_t max_atomic; /* the largest type that _Atomic realigns */
    uint32_t cache_line;
    uint32_t pack;                 /* -fpack-struct=N or /ZpN; 0 for none */
    bool short_enums;              /* -fshort-enums */
    bool bit_fields_ignore_type;   /* a bit-field takes the next free bit, as on AVR */
    bool unnamed_bit_fields_align; /* they raise the record's alignment, as on ARM */
} snug_target;

/* The built-in target of that name, such as "arm-none-eabi", or NULL. */
SNUG_API const snug_target *snug_target_find(const char *name);

/* The built-in targets in turn; NULL past the last. */
SNUG_API const snug_target *snug_target_at(size_t index);

/* The built-in target that this library was compiled for, or NULL if it is none of them. */
SNUG_API const snug_target *snug_target_native(void);

/* Laying a type out. */

typedef struct snug_layout {
    uint64_t size;
    uint64_t align;
    uint64_t padding;      /* bytes that no direct member touches: holes and tail */
    uint64_t tail_padding; /* those of them after the last member */
    uint64_t padding_bits; /* all unused bits, with those in partly used bytes */
} snug_layout;

typedef struct snug_place {
    uint64_t bit_offset;
    uint64_t bit_size;
    uint64_t align; /* of the member's type, before any packing */
} snug_place;

typedef enum snug_layout_fault {
    SNUG_LAYOUT_BAD_TARGET = 1,
    SNUG_LAYOUT_BAD_TYPE, /* missing, unknown, not on this target, or not allowed where it is */
    SNUG_LAYOUT_BAD_ALIGN,
    SNUG_LAYOUT_BAD_BIT_FIELD,
    SNUG_LAYOUT_TOO_LARGE,
    SNUG_LAYOUT_TOO_DEEP,
    SNUG_LAYOUT_CONTAINS_ITSELF,
    SNUG_LAYOUT_NO_MEMORY
} snug_layout_fault;

typedef struct snug_layout_error {
    snug_layout_fault fault;
    const snug_member *member; /* the innermost one at fault; NULL for the outermost type itself */
    char message[256];         /* as in "packet.header.kind: 9 bits do not fit a type of 8" */
} snug_layout_error;

/* Fills `layout` and, for a record, one of `places` for each member. False, with `error` filled,
 * if the description is invalid. `places` and `error` may be NULL. */
SNUG_API bool snug_layout_of(const snug_target *target, const snug_type *type, snug_layout *layout,
                             snug_place *places, snug_layout_error *error);

/* Reordering. */

#define SNUG_REORDER_DEFAULT_EFFORT 4000000

typedef struct snug_reorder_options {
    size_t keep_first; /* this many leading members stay where they are */
    size_t keep_last;  /* and this many trailing ones */
    uint64_t effort;   /* the most steps to search for; 0 for the default */
} snug_reorder_options;

typedef struct snug_reordering {
    uint64_t size; /* never more than the original's */
    size_t moved;  /* members to cut and paste; 0 unless the size falls */
    bool proven;   /* no order is smaller; false if the effort ran out first */
} snug_reordering;

/* Finds the smallest order of a record's members: order[i] is the index of the one to put i-th.
 * A flexible or zero-length array at the end, or a record that ends in one, stays last. Fails as
 * snug_layout_of does. `options` and `error` may be NULL. */
SNUG_API bool snug_reorder(const snug_target *target, const snug_type *record,
                           const snug_reorder_options *options, snug_reordering *best,
                           size_t *order, snug_layout_error *error);

/* A header and several arrays in one block. */

typedef struct snug_part {
    size_t align;
    size_t count;
    size_t size; /* of one element */
} snug_part;

/* clang-format off */
#define SNUG_PART(T, count) {SNUG_ALIGNOF(T), (count), sizeof(T)}
#define SNUG_ALIGNED_PART(align, T, count) {(align), (count), sizeof(T)}
/* clang-format on */

typedef struct snug_block {
    size_t align;
    size_t size; /* up to the end of the last part */
} snug_block;

/* Places the parts in the order given, the first at 0, and fills one of `offsets` (which may be
 * NULL) for each. False, with errno and nothing written, if an alignment is not a power of two
 * (EINVAL) or the block would pass PTRDIFF_MAX (ENOMEM). */
SNUG_API bool snug_block_plan(const snug_part *parts, size_t count, snug_block *block,
                              size_t *offsets);

/* Plan a block and allocate it, filling one of `starts` (which may be NULL) for each part. NULL,
 * with errno and nothing written, on failure. snug_free frees the first two. */
struct snug_arena;
SNUG_API void *snug_block_alloc(const snug_part *parts, size_t count, void **starts);
SNUG_API void *snug_block_calloc(const snug_part *parts, size_t count, void **starts);
SNUG_API void *snug_arena_block_alloc(struct snug_arena *arena, const snug_part *parts,
                                      size_t count, void **starts);

/* The bus cycles, cache lines or pages of `width` bytes that `size` bytes at `address` touch.
 * The width need not be a power of two. 0 if it or the size is 0. */
static inline uint64_t snug_access_count(uint64_t width, uint64_t address, uint64_t size)
{
    if (width == 0 || size == 0)
        return 0;
    /* Counted in two steps, so that no sum can wrap. */
    uint64_t in_first = width - address % width;
    return size <= in_first ? 1 : 2 + (size - in_first - 1) / width;
}

SNUG_END_DECLS

#endif
