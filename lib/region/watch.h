/* What an arena, pool or zone tells Valgrind or AddressSanitizer. A watch covers the spans of
 * memory that one of them carves up. Outside those tools there is no watch, and only the two calls
 * that start one may be made. */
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

/* A span is off limits, but for its live blocks. It is part of the buffer that the watch started
 * in, or a chunk: a whole block of snug's, which its removal frees. */
void watch_add_buffer(struct watch *watch, char *base, size_t size);
void watch_add_chunk(struct watch *watch, char *base, size_t size);
void watch_remove_chunk(struct watch *watch, const char *base);

/* Opens part of a span for the owner's records. */
void watch_exempt(void *records, size_t size);

/* Between these, memcheck lets this thread touch what is off limits. */
void watch_look_away(void);
void watch_look_back(void);

void watch_allocated(struct watch *watch, void *block, size_t size);
void watch_resized(struct watch *watch, void *block, size_t old_size, size_t size);
void watch_freed(struct watch *watch, void *block, size_t size);

/* The size that a live block was last given, if that is from `least` to `most`. */
size_t watch_size(void *block, size_t least, size_t most);

void watch_report_bad_free(void *address);

/* Frees everything from `from` up to `end`, both in one span. */
void watch_cut(struct watch *watch, char *from, char *end);

/* A watched pool's free slots wait in a queue, so that each stays off limits as long as it can. */
void watch_queue_slot(struct watch *watch, void *slot);
void *watch_take_slot(struct watch *watch);

void watch_free_all_slots(struct watch *watch);

#else

#define watching(watch) false
#define watch_start_in_buffer(...) NULL
#define watch_stop(...) (void)0
#define watch_add_buffer(...) (void)0
#define watch_look_away() (void)0
#define watch_look_back() (void)0
#define watch_allocated(...) (void)0
#define watch_resized(...) (void)0
#define watch_freed(...) (void)0
#define watch_size(...) 0
#define watch_report_bad_free(...) (void)0
#define watch_cut(...) (void)0
#define watch_queue_slot(...) (void)0
#define watch_take_slot(...) NULL
#define watch_free_all_slots(...) (void)0

#endif

#endif
