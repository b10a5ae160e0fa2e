/* libsnug.so and libsnug-malloc.so each hold the heap's code, yet a process has one heap: all
 * mutable state is exported as snug_private_*, so the dynamic linker binds both to one copy. */
#ifndef SNUG_SHARED_H
#define SNUG_SHARED_H

#define PROCESS_WIDE __attribute__((visibility("default")))

#endif
