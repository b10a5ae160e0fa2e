/* Everything the heap asks of the kernel's memory system. No call changes errno or allocates.
 * Addresses and sizes are multiples of os_page_size(). */
#ifndef SNUG_OS_H
#define SNUG_OS_H

#include <stdbool.h>
#include <stddef.h>

size_t os_page_size(void);

#endif
