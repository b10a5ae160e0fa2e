/* A process's resident bytes, as /proc gives them. getrusage would count the image that the process
 * had before its exec. */
#ifndef SNUG_RESIDENT_H
#define SNUG_RESIDENT_H

#include <stdint.h>

#define RESIDENT_NOW "\nVmRSS:"
#define RESIDENT_PEAK "\nVmHWM:"

/* `status` is a path such as /proc/self/status, and `field` one of the above. 0 on failure. It does
 * not allocate, and is no cancellation point. */
uint64_t resident_bytes(const char *status, const char *field);

#endif
