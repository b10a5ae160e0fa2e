/* Small conveniences over libdw's entries. */
#ifndef LAYOUT_DIE_H
#define LAYOUT_DIE_H

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdint.h>

#define FOR_EACH_CHILD(child, parent)                                                              \
    for (int more = dwarf_child(parent, &(child)); more == 0;                                      \
         more = dwarf_siblingof(&(child), &(child)))

/* 0 if it lacks the attribute. */
uint64_t die_number(Dwarf_Die *die, unsigned attribute);

/* Follows a reference; false if there is none. `result` may be `die`. */
bool die_follow(Dwarf_Die *die, unsigned attribute, Dwarf_Die *result);

/* Replaces a type with what it is under its qualifiers, and under typedefs and arrays if asked. */
enum { PEEL_TYPEDEFS = 1, PEEL_ARRAYS = 2 };
void die_peel(Dwarf_Die *type, unsigned layers);

/* Empty if it has none. */
const char *die_name(Dwarf_Die *die);

/* The file that declares it, as the compiler spelled it; or NULL. */
const char *die_file(Dwarf_Die *die);

/* "struct", "union" or "class"; NULL if it is none of them. */
const char *die_keyword(Dwarf_Die *die);

/* The elements in one dimension of an array; false if it has no fixed bound. */
bool die_count(Dwarf_Die *subrange, uint64_t *count);

#endif
