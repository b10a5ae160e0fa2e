/* The requests that Valgrind's memcheck and AddressSanitizer take from a running program. Each does
 * nothing where its tool is absent. */
#ifndef SNUG_CHECKER_H
#define SNUG_CHECKER_H

#include <stddef.h>

bool checker_is_present(void);
bool checker_is_sanitizer(void);

/* Allowed memory counts as uninitialised, and revealed memory as initialised. */
void checker_forbid(void *bytes, size_t size);
void checker_allow(void *bytes, size_t size);
void checker_reveal(void *bytes, size_t size);
bool checker_is_forbidden(void *byte);

/* Memory that may hold the only pointer to a block of malloc's. LeakSanitizer skips what has been
 * unmapped since. */
void checker_add_roots(const void *bytes, size_t size);

/* Memcheck's record of blocks, in groups named by any address. Blocks must not overlap. */
void checker_open_group(const void *group, size_t gap);
void checker_close_group(const void *group);
void checker_add_block(const void *group, const void *block, size_t size);
void checker_resize_block(const void *group, const void *block, size_t size);
void checker_remove_block(const void *group, const void *block);
void checker_keep_blocks_within(const void *group, const void *bytes, size_t size);

void checker_report_bad_free(void *address);

#endif
