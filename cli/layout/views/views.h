/* The ways to show the results. Each writes to stdout. `types` is an array of Versions. */
#ifndef LAYOUT_VIEWS_H
#define LAYOUT_VIEWS_H

#include "common/record.h"

/* table.c */
void table_print(const struct record *record);
void table_print_title(const struct record *record);
void table_print_caveat(const struct record *record);

/* comparison.c */
void comparison_print(const Versions *versions);

/* byte_map.c. A member's key is the letter that stands for it in the map. */
void byte_map_print(const struct record *record, const size_t *keys);
void byte_map_print_key(size_t key);

/* advice.c. Both cover the unnamed types inside a type too. advice_check says whether any could
 * shrink, and prints only if `quiet` is false. */
void advice_print(const Versions *versions);
bool advice_check(const Versions *versions, bool with_declarations, bool quiet);

/* json.c and svg.c */
void json_print(const GPtrArray *types);
void svg_print(const GPtrArray *types);

#endif
