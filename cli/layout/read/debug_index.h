/* One walk over an object's debug information: where its records are, and what they are called. */
#ifndef LAYOUT_DEBUG_INDEX_H
#define LAYOUT_DEBUG_INDEX_H

#include "common/scratch.h"
#include "read/die.h"

/* The tables are keyed by an entry's address. */
struct debug_index {
    GArray *records;          /* of Dwarf_Die: the definitions */
    GArray *typedefs;         /* the same */
    GHashTable *scopes;       /* what comes before a type's own name, as in "ns::outer::" */
    GHashTable *locals;       /* the types inside functions */
    GHashTable *aliases;      /* from a record with no tag to the typedef that names it */
    GHashTable *member_types; /* the other records with no tag that are a member's type */
    GHashTable *constructed;  /* from a class to how many constructors another file defines */
    GHashTable *by_name;      /* the definitions, once a declaration has had to be completed */
    Scratch *scratch;
};

void debug_index_init(struct debug_index *index, Dwarf *dwarf);
void debug_index_clear(struct debug_index *index);

/* A type's name with its scopes, or that of the typedef that names it; empty if it has neither. */
const char *debug_index_name(struct debug_index *index, Dwarf_Die *type);

/* The typedef that names a record with no tag, or NULL. */
Dwarf_Die *debug_index_alias(const struct debug_index *index, const Dwarf_Die *record);

/* Replaces a record's declaration with its definition. False if the object has none. */
bool debug_index_complete(struct debug_index *index, Dwarf_Die *record);

bool die_is_constructor(Dwarf_Die *function, Dwarf_Die *record);

#endif
