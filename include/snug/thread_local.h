/* How snug declares a thread's own variables. Nothing here is for users. */
#ifndef SNUG_THREAD_LOCAL_H
#define SNUG_THREAD_LOCAL_H

#include <stdint.h> /* defines __GLIBC__, where that is the C library */

/* With glibc, the other models may allocate. With musl they never do, and this one bars dlopen. */
#ifdef __GLIBC__
#define SNUG_THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))
#else
#define SNUG_THREAD_LOCAL __thread
#endif

#endif
