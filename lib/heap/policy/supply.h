/* Finds pages for slabs and lone blocks: resident ones first, then new ones, and under a memory
 * limit whatever the rest of the heap can give up. Call with no lock held. */
#ifndef SNUG_SUPPLY_H
#define SNUG_SUPPLY_H

#include "heap/policy/forecast.h"

/* As pages_take and mapping_move. */
struct page_grant supply_pages(const struct page_request *request, struct purpose purpose);
struct span *supply_by_moving(struct span *span, size_t align, size_t bytes);

/* The length that a block's own span gets in place of `bytes` while the heap is sparse; else 0. */
size_t supply_coarse_length(size_t bytes);

#endif
