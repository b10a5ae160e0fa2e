/* What the heap tells Valgrind's memcheck. All of it does nothing outside that tool. */
#ifndef SNUG_MEMCHECK_H
#define SNUG_MEMCHECK_H

#include <stddef.h>

/* False under Valgrind's other tools, so that profilers see the real fast paths. */
bool memcheck_is_running(void);

void memcheck_allocated(void *block, size_t size, bool zeroed);
void memcheck_resized(void *block, size_t old_size, size_t size);
void memcheck_freed(void *block);
void memcheck_forbid(void *start, size_t bytes);

/* Between these, this thread may touch memory that the program may not. */
void memcheck_look_away(void);
void memcheck_look_back(void);

#endif
