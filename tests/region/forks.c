/* For AddressSanitizer: children of fork use arenas, while other threads keep the checker's records
 * of them busy. */
#include <pthread.h>
#include <snug/arena.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FORKS = 50, BYSTANDERS = 2000, BUFFER = 256 };

static void use_arena(void)
{
    char buffer[BUFFER];
    snug_arena_destroy(snug_arena_create_in(buffer, sizeof buffer));
}

static void *keep_busy(void *unused)
{
    for (;;)
        use_arena();
    return unused;
}

int main(void)
{
    /* A new buffer is compared with each of these, under the lock. */
    static char buffers[BYSTANDERS][BUFFER];
    for (int i = 0; i < BYSTANDERS; i++)
        snug_arena_create_in(buffers[i], BUFFER);

    pthread_t thread;
    if (pthread_create(&thread, nullptr, keep_busy, nullptr) != 0)
        return EXIT_FAILURE;
    for (int i = 0, status; i < FORKS; i++) {
        if (fork() == 0) {
            alarm(60);
            use_arena();
            _exit(EXIT_SUCCESS);
        }
        if (wait(&status) < 0 || status != 0)
            _exit(EXIT_FAILURE);
    }
    _exit(EXIT_SUCCESS);
}
