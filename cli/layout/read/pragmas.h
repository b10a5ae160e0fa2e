/* The #pragma pack in force at the end of a record, for the rare one whose layout does not give it
 * away. One more parse, with `#pragma pack(show)` put into each such record, has clang say it. */
#ifndef LAYOUT_PRAGMAS_H
#define LAYOUT_PRAGMAS_H

#include "read/unit.h"

/* `packs` maps a record's cursor to its value. This adds the record, and returns 0 until
 * pragmas_reveal has run, and afterwards if a macro writes the record's closing brace. */
GHashTable *pragmas_new(void);
uint32_t pragmas_ask(GHashTable *packs, CXCursor record);

/* The same, but it tells no #pragma pack, which is 0, from no answer, for which it is false. */
bool pragmas_ask_exactly(GHashTable *packs, CXCursor record, uint32_t *pack);

/* `path`, `text` and `flags` are what `unit` was parsed from. */
void pragmas_reveal(GHashTable *packs, const Unit *unit, const char *path, const GString *text,
                    const GPtrArray *flags);

#endif
