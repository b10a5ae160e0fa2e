#include "heap/careful_library.h"

#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

void careful_library_lock(void)
{
    pthread_mutex_lock(&mutex);
}

void careful_library_unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

[[gnu::constructor]] static void guard_fork(void)
{
    pthread_atfork(careful_library_lock, careful_library_unlock, careful_library_unlock);
}
