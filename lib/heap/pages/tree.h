/* The free spans in address order: a treap in which each node sums up its subtree, so that every
 * call takes logarithmic time. All are under the page lock. */
#ifndef SNUG_TREE_H
#define SNUG_TREE_H

#include "heap/records/span.h"

struct tree {
    struct span *root;
};

void tree_insert(struct tree *tree, struct span *span);
void tree_remove(struct tree *tree, struct span *span);

/* After a change to a span's ends or marks that keeps its place in the order. */
void tree_refresh(struct span *span);

/* The lowest span that holds `bytes` at `align`, or NULL. It may pass over a span that is less than
 * `align` longer than that. */
struct span *tree_first_fit(const struct tree *tree, size_t align, size_t bytes);

/* The lowest such span with dirty pages that `test` accepts. It gives up after a few. */
struct span *tree_first_dirty(const struct tree *tree, size_t align, size_t bytes,
                              bool (*test)(const struct span *, void *), void *context);

/* The highest span that starts below `limit`, is at least `bytes` long and has pages with every
 * mark in the bit set `marks`; or NULL. */
struct span *tree_last(const struct tree *tree, uintptr_t limit, size_t bytes, size_t marks);

/* Whether a node's links and summary agree with its children's. */
bool tree_is_sound_at(const struct span *span);

#endif
