/* A program to measure. It takes the steps that its arguments name, in order. */
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BLOCKS = 1000, THREADS = 4, DESCRIPTORS = 256, FILL_BYTES = 40 << 20 };

/* 1000 blocks of 100 bytes at 256, all live at once. */
static void *allocate(void *unused)
{
    void *blocks[BLOCKS];
    for (int i = 0; i < BLOCKS; i++)
        if (posix_memalign(&blocks[i], 256, 100))
            abort();
    for (int i = 0; i < BLOCKS; i++)
        free(blocks[i]);
    return unused;
}

static void allocate_on_threads(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], nullptr, allocate, nullptr);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], nullptr);
}

static void allocate_in_child(void)
{
    if (!fork()) {
        allocate(nullptr);
        exit(EXIT_SUCCESS);
    }
    wait(nullptr);
}

/* Every low descriptor, the standard ones too, comes to name this file. */
static void take_descriptors(const char *path)
{
    int fd = open(path, O_WRONLY | O_CREAT, 0666);
    for (int other = 0; fd >= 0 && other < DESCRIPTORS; other++)
        dup2(fd, other);
}

static void print_usable_size(void)
{
    void *block = malloc(1);
    printf("%zu\n", malloc_usable_size(block));
    free(block);
}

static void fill(void)
{
    char *block = malloc(FILL_BYTES);
    memset(block, 1, FILL_BYTES);
    free(block);
}

/* Says that it is ready, then exits with the number of the first signal to come. */
static void await_signal(void)
{
    sigset_t all;
    sigfillset(&all);
    sigdelset(&all, SIGCONT);
    sigprocmask(SIG_BLOCK, &all, nullptr);
    printf("%d\n", getpid());
    fflush(stdout);
    int number;
    sigwait(&all, &number);
    exit(number);
}

int main(int argc, char **argv)
{
    for (char **step = argv + 1; step < argv + argc; step++) {
        if (!strcmp(*step, "allocate"))
            allocate(nullptr);
        else if (!strcmp(*step, "threads"))
            allocate_on_threads();
        else if (!strcmp(*step, "fork"))
            allocate_in_child();
        else if (!strcmp(*step, "close-stderr"))
            close(STDERR_FILENO);
        else if (!strcmp(*step, "take-descriptors"))
            take_descriptors(*++step);
        else if (!strcmp(*step, "usable"))
            print_usable_size();
        else if (!strcmp(*step, "fill"))
            fill();
        else if (!strcmp(*step, "await"))
            await_signal();
        else if (!strcmp(*step, "retitle"))
            memset(argv[0], '#', strlen(argv[0]));
        else if (!strcmp(*step, "die"))
            raise(SIGTERM);
        else if (strcmp(*step, "load") != 0 || !dlopen(*++step, RTLD_NOW))
            errx(EXIT_FAILURE, "cannot take step %s", *step);
    }
    return EXIT_SUCCESS;
}
