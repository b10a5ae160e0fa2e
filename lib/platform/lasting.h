/* Fork handlers that last as long as the process, and code that stays loaded to run them. */
#ifndef SNUG_LASTING_H
#define SNUG_LASTING_H

#include <pthread.h>

typedef void fork_handler(void);

#ifdef __GLIBC__
int __register_atfork(fork_handler *prepare, fork_handler *parent, fork_handler *child,
                      void *library);
#endif

/* glibc's pthread_atfork drops a library's handlers when exit finalises that library, although
 * later destructors may still fork. Call this from a constructor. */
void lasting_atfork(fork_handler *prepare, fork_handler *parent, fork_handler *child);

#endif
