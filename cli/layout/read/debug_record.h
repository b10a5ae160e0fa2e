/* A record as the debug information has it. That gives sizes and offsets, but no packing, no
 * unnamed bit-fields and only some alignments; fit.h works those out. */
#ifndef LAYOUT_DEBUG_RECORD_H
#define LAYOUT_DEBUG_RECORD_H

#include "common/record.h"
#include "read/debug_index.h"
#include "read/object.h"
#include "read/selection.h"

struct debug_member {
    snug_member declared;
    bool lacks_offset; /* so it comes from the fit */
};

struct debug_record {
    struct record record; /* first, so that a member's `nested` leads here */
    struct debug_member *members;
    const snug_target *rules;
    snug_type as_member;    /* opaque; its alignment is the record's once that is fitted */
    const char *spelling;   /* how the end of its file names it; NULL if it cannot */
    uint64_t stated_align;  /* where an attribute has set it; or 0 */
    uint64_t typedef_align; /* of the typedef that it is shown under; or 0 */
    uint64_t known_align;   /* as the compiler answered when asked; or 0 */
    uint64_t data_size;     /* without tail padding and virtual bases */
    unsigned column;
    unsigned fitted; /* the last round of fitting that it was in */
    bool is_cxx;
    bool has_vtable;
    bool is_ms_struct;   /* any bit-fields follow Microsoft's rules */
    bool has_alignments; /* its debug information states those that attributes set */
    bool is_plain;       /* as a base, it keeps its tail padding to itself */
    bool has_odd_types;  /* vectors and others whose alignment the rules may not give */
    bool is_incomplete;  /* the type of a member is not in the debug information */
};

static inline struct debug_record *debug_record_of(struct record *record)
{
    return (struct debug_record *)record;
}

struct debug_reader {
    const struct object *object;
    const struct selection *selection;
    const struct record *model; /* its target, cache line and compiler, which may be NULL */
    const snug_target *rules;
    bool is_ms_struct;
    Scratch *scratch;

    struct debug_index index;
    GHashTable *paths;   /* from the compiler's spelling of a file */
    GHashTable *records; /* from an entry's address */
    unsigned depth;
};

/* The resolved path of the file that declares `die`, or NULL. */
const char *debug_reader_path(struct debug_reader *reader, Dwarf_Die *die);

/* "struct ns::point", or the name of its typedef. */
const char *debug_reader_name(struct debug_reader *reader, Dwarf_Die *definition);

/* Reads the record and those inside it, once each. `name` is NULL for its own. */
struct debug_record *debug_record_read(struct debug_reader *reader, Dwarf_Die *definition,
                                       const char *name);

#endif
