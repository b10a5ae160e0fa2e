/* Writing a type from the debug information as C or C++ would. */
#ifndef LAYOUT_DEBUG_SPELLING_H
#define LAYOUT_DEBUG_SPELLING_H

#include "read/debug_index.h"

/* The declaration of `name` with the type of `user`, such as a member. The caller frees it. */
char *debug_spell(struct debug_index *index, Dwarf_Die *user, const char *name, bool is_cxx);

#endif
