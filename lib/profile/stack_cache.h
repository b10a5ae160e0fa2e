/* The stacks that were last unwound. Unwinding takes some tenths of a microsecond for each frame,
 * and a program samples the same few stacks again and again. A stack is known again if the same
 * return addresses lie in the same places, which takes one load for each frame. */
#ifndef SNUG_STACK_CACHE_H
#define SNUG_STACK_CACHE_H

#include "profile/table.h"

struct stack_key {
    uintptr_t stack_pointer, caller;
    size_t most_frames;
};

struct cached_stack {
    struct stack_key key;
    size_t depth; /* 0 while it holds none */
    uintptr_t returns[PROFILE_MOST_FRAMES];
    uint32_t places[PROFILE_MOST_FRAMES]; /* above the stack pointer, and rising */
};

enum { STACK_CACHE_WAYS = 8 };

struct stack_set {
    atomic_bool is_claimed;
    size_t oldest;
    struct cached_stack ways[STACK_CACHE_WAYS];
};

/* The set in which that stack would be, for this thread alone; NULL if another has it. */
struct stack_set *stack_cache_claim(struct stack_key key);
void stack_cache_release(struct stack_set *set);

/* The one that the calling thread is in now, or NULL. */
const struct cached_stack *stack_cache_find(const struct stack_set *set, struct stack_key key);

/* Empties the oldest, for stack_cache_add_frame to fill from the innermost frame outwards. */
struct cached_stack *stack_cache_start(struct stack_set *set, struct stack_key key);

/* `stack_pointer` is the frame's own. Returns the stack, or empties it and returns NULL if the
 * return address is not just below there: after a signal, or on a processor that keeps it
 * elsewhere. */
struct cached_stack *stack_cache_add_frame(struct cached_stack *stack, uintptr_t return_address,
                                           uintptr_t stack_pointer);

#endif
