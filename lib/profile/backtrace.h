/* The calling thread's stack, from the compiler's unwinder and the tables that every ordinary
 * binary carries for it. Call with no lock held. */
#ifndef SNUG_BACKTRACE_H
#define SNUG_BACKTRACE_H

#include <stddef.h>
#include <stdint.h>

/* Fills `calls` with an address inside each call instruction, outwards from the one that returns to
 * `caller`, and returns how many. That one is all there is if the program has no unwinder. */
size_t backtrace_take(const void *caller, uintptr_t *calls, size_t most);

#endif
