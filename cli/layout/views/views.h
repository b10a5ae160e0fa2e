/* The ways to show the results. Each writes to stdout. `types` is an array of Versions, and
 * `depth` is how many levels of named types to open. */
#ifndef LAYOUT_VIEWS_H
#define LAYOUT_VIEWS_H

#include "common/options.h"
#include "common/record.h"

/* table.c */
void table_print(const struct record *record, unsigned depth);
void table_print_title(const struct record *record);
void table_print_caveat(const struct record *record);

/* comparison.c */
void comparison_print(const Versions *versions);

/* byte_map.c. A member's key is the letter that stands for it in the map. */
void byte_map_print(const struct record *record, const size_t *keys);
void byte_map_print_key(size_t key);

/* advice.c. Each covers a type's inner ones too. advice_check says whether it passes. */
void advice_print(const Versions *versions, const struct options *options);
void advice_print_shrinkable(const Versions *versions, const struct options *options);
bool advice_check(const Versions *versions, const struct options *options);

/* summary.c, json.c and svg.c */
void summary_print(const GPtrArray *types, const struct options *options);
void json_print(const GPtrArray *types, unsigned depth);
void svg_print(const GPtrArray *types, unsigned depth);

#endif
