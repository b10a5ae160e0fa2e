/* A program with known faults, for snug profile to find. It takes the steps that its arguments
 * name, in order. */
#include <dlfcn.h>
#include <err.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define STEP __attribute__((noinline)) static

enum { NODES = 10000, SLOTS = 1024 };

static void *volatile sink;

STEP void *make_node(void)
{
    return sink = aligned_alloc(64, 24);
}

/* Ten rounds of 10,000 live nodes. */
[[gnu::always_inline]] static inline void cycle_nodes(void)
{
    static void *nodes[NODES];
    for (int round = 0; round < 10; round++) {
        for (int i = 0; i < NODES; i++)
            nodes[i] = make_node();
        for (int i = 0; i < NODES; i++)
            free(nodes[i]);
    }
}

/* Everything in the service comes through here, so the caller alone tells no site from another. */
STEP void *take(size_t align, size_t size)
{
    void *block;
    if (posix_memalign(&block, align, size))
        abort();
    return block;
}

STEP void forget_session(void)
{
    sink = take(16, 1000);
}

STEP void keep_counter(void **counter)
{
    *counter = take(256, 24);
}

STEP void handle_request(void **slot, size_t size)
{
    free(*slot);
    *slot = take(16, size);
}

/* Among 4 GB of churn, it leaks 201.6 MB and holds 89.6 MB of alignment waste. */
STEP void serve(void)
{
    enum { REQUESTS = 2000000 };
    static void *slots[SLOTS], *counters[REQUESTS / 5];
    uint32_t random = 1;
    for (int i = 0; i < REQUESTS; i++) {
        random = random * 1664525 + 1013904223;
        handle_request(&slots[i % SLOTS], 1 + (random >> 20));
        if (i % 5 == 0)
            keep_counter(&counters[i / 5]);
        if (i % 10 == 0)
            forget_session();
    }
    for (int i = 0; i < REQUESTS / 5; i++)
        free(counters[i]);
}

/* Each loses 2 MiB. */
STEP void leak(void)
{
    sink = malloc(2 << 20);
}

STEP void leak_more(void)
{
    sink = calloc(2, 1 << 20);
}

/* Allocates from 2^depth different stacks. */
STEP void branch(int depth)
{
    if (depth == 0) {
        free(sink = malloc(16));
        return;
    }
    branch(depth - 1);
    sink = nullptr;
    branch(depth - 1);
    sink = nullptr;
}

/* Goes on in a grandchild with no descriptor but stdout, once the others have ended. */
static void become_daemon(void)
{
    for (int generation = 0; generation < 2; generation++) {
        pid_t parent = getpid();
        if (fork())
            exit(EXIT_SUCCESS);
        while (getppid() == parent)
            usleep(1000);
        setsid();
    }
    closefrom(STDERR_FILENO);
}

/* Prints the process's ID, and waits to be ended. */
static void await(void)
{
    dprintf(STDOUT_FILENO, "%d\n", getpid());
    alarm(600);
    pause();
}

static void save(const char *path)
{
    bool (*write_profile)(const char *) = dlsym(RTLD_DEFAULT, "snug_write_profile");
    if (!write_profile(path))
        err(EXIT_FAILURE, "snug_write_profile");
}

/* The parent waits, and takes no more steps. */
static void go_on_in_child(pid_t child)
{
    if (child) {
        waitpid(child, nullptr, 0);
        exit(EXIT_SUCCESS);
    }
}

int main(int argc, char **argv)
{
    for (char **step = argv + 1; step < argv + argc; step++) {
        if (!strcmp(*step, "nodes"))
            cycle_nodes();
        else if (!strcmp(*step, "serve"))
            serve();
        else if (!strcmp(*step, "leak"))
            leak();
        else if (!strcmp(*step, "leak-more"))
            leak_more();
        else if (!strcmp(*step, "branch"))
            branch(atoi(*++step));
        else if (!strcmp(*step, "fork"))
            go_on_in_child(fork());
        else if (!strcmp(*step, "bare-fork"))
            go_on_in_child(_Fork());
        else if (!strcmp(*step, "daemon"))
            become_daemon();
        else if (!strcmp(*step, "await"))
            await();
        else if (!strcmp(*step, "save"))
            save(*++step);
        else if (!strcmp(*step, "die"))
            raise(SIGKILL);
        else
            errx(EXIT_FAILURE, "cannot take step %s", *step);
    }
    return EXIT_SUCCESS;
}
