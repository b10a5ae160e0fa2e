/* snug, the aligned memory allocator. Each header below is also usable alone. */
#ifndef SNUG_H
#define SNUG_H

#include <snug/align.h>
#include <snug/heap.h>

#endif
