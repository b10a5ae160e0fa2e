/* snug, the aligned memory allocator. Each header below is also usable alone. */
#ifndef SNUG_H
#define SNUG_H

#include <snug/align.h>
#include <snug/arena.h>
#include <snug/heap.h>
#include <snug/layout.h>
#include <snug/pool.h>
#include <snug/version.h>
#include <snug/zone.h>

#endif
