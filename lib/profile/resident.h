/* A process's resident bytes, as /proc gives them. getrusage would count the image that the process
 * had before its exec. */
#ifndef SNUG_RESIDENT_H
#define SNUG_RESIDENT_H

#include <stdint.h>

/* `statm` is a path such as /proc/self/statm; the peak is this process's. 0 on failure. Neither
 * allocates or is a cancellation point. */
uint64_t resident_bytes(const char *statm);
uint64_t resident_peak_bytes(void);

#endif
