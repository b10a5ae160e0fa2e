/* What the kernel says this process uses. No call allocates. */
#ifndef TESTS_USAGE_H
#define TESTS_USAGE_H

#include <stddef.h>

size_t usage_resident(void);
size_t usage_reclaimable(void); /* resident, but the kernel may take it */
size_t usage_in_huge_pages(void);
size_t usage_faults(void);
size_t usage_peak_resident(void);
size_t usage_address_space(void);
size_t usage_threads(void);
size_t usage_mappings(void);

#endif
