/* Which definition of a function the program uses. Its own, or a preloaded tool's, may come before
 * this library's; calls that are defined by that function must then reach it. */
#ifndef SNUG_BINDING_H
#define SNUG_BINDING_H

typedef void (*any_function)(void);

/* Hides the address from the compiler, which would take it for the definition that it can see. */
static inline any_function binding_of(any_function function)
{
    __asm__("" : "+r"(function));
    return function;
}

#define AS_BOUND(function) ((typeof(&(function)))binding_of((any_function)(function)))

#endif
