/* What an arena or pool tells Valgrind or AddressSanitizer. A watch covers the spans of memory that
 * one of them carves up. Outside those tools there is no watch, and only the two calls that start
 * one may be made. */
#ifndef SNUG_WATCH_H
#define SNUG_WATCH_H

#include <stdbool.h>
#include <stddef.h>

/* The unused bytes on each side of a watched block on the heap, where an overrun lands. A caller's
 * buffer has none, so that it holds as much under a tool as it does outside. */
#define WATCH_GAP ((size_t)32)

struct watch;

#if __STDC_HOSTED__

#define watching(watch) ((watch) != NULL)

/* NULL outside the tools. The buffer form comes before any write to the buffer. */
struct watch *watch_start_on_heap(void);
struct watch *watch_start_in_buffer(void *buffer, size_t bytes);
void watch_stop(struct watch *watch);

/* A span is off limits, but for its live blocks. On the heap it is a whole block of snug's,
 * which its removal frees. */
void watch_add_span(struct watch *watch, char *base, size_t size);
void watch_remove_span(struct watch *watch, const char *base);

void watch_allocated(struct watch *watch, void *block, size_t size);
void watch_resized(struct watch *watch, void *block, size_t old_size, size_t size);

/* Frees everything from `from` up to `end`, both in one span. */
void watch_cut(struct watch *watch, char *from, char *end);

/* A watched pool's free slots wait in a queue, so that each stays off limits as long as it can. */
void watch_queue_slot(struct watch *watch, void *slot);
void *watch_take_slot(struct watch *watch);

/* False, after the tool's report, unless `slot` is live and a whole number of strides from the
 * first in its span, which starts `lead` bytes in. */
bool watch_free_slot(struct watch *watch, void *slot, size_t lead, size_t stride);
void watch_free_all_slots(struct watch *watch);

#else

#define watching(watch) false
#define watch_start_in_buffer(...) NULL
#define watch_stop(...) (void)0
#define watch_add_span(...) (void)0
#define watch_allocated(...) (void)0
#define watch_resized(...) (void)0
#define watch_cut(...) (void)0
#define watch_queue_slot(...) (void)0
#define watch_take_slot(...) NULL
#define watch_free_slot(...) false
#define watch_free_all_slots(...) (void)0

#endif

#endif
