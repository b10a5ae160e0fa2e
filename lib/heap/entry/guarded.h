/* The heap as it runs under Valgrind's memcheck. Each block is cut from a larger one, so a gap
 * that the program may not touch follows it, and a freed block waits a while before reuse.
 * The calls mirror those of block.h and resize.h. */
#ifndef SNUG_GUARDED_H
#define SNUG_GUARDED_H

#include <stddef.h>

void *guarded_allocate(size_t align, size_t size, bool zeroed);
void guarded_free(void *block);
void *guarded_reallocate(void *block, size_t align, size_t size);
bool guarded_resize(void *block, size_t size);

/* The block's good size, or 0 if it is none. */
size_t guarded_bytes(const void *block);

/* The sum of that over all live blocks. */
size_t guarded_live_bytes(void);

/* A block's good size, for a program that asks: from then on it may use all those bytes. */
size_t guarded_claim_slack(const void *block);

#endif
