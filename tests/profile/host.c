/* host PLUGIN...          loads, runs and unloads each in turn
 * host --stress PLUGIN    forks while other threads load it, and walk the loaded files
 * host --exit             exits from a signal handler, while it allocates */
#include <dlfcn.h>
#include <err.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FORKS = 100, HANG_SECONDS = 200 };

static atomic_bool is_done;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void allocate_under_mutex(void)
{
    pthread_mutex_lock(&mutex);
    void *volatile block = malloc(100);
    free(block);
    pthread_mutex_unlock(&mutex);
}

/* Holds the dynamic linker's lock while it waits for a thread that allocates. */
static int visit(struct dl_phdr_info *, size_t, void *)
{
    allocate_under_mutex();
    return 0;
}

static void *keep_loading(void *path)
{
    while (!is_done) {
        dlclose(dlopen(path, RTLD_NOW));
        dl_iterate_phdr(visit, nullptr);
    }
    return nullptr;
}

static void *keep_allocating(void *unused)
{
    while (!is_done)
        allocate_under_mutex();
    return unused;
}

static void stress(char *path)
{
    pthread_t loader, allocator;
    alarm(HANG_SECONDS);
    pthread_create(&loader, nullptr, keep_loading, path);
    pthread_create(&allocator, nullptr, keep_allocating, nullptr);
    for (int i = 0, status; i < FORKS; i++) {
        if (!fork()) {
            alarm(HANG_SECONDS);
            _exit(!strdup(path));
        }
        if (wait(&status) < 0 || status != 0)
            errx(EXIT_FAILURE, "a child failed");
    }
    is_done = true;
    pthread_join(loader, nullptr);
    pthread_join(allocator, nullptr);
}

static void exit_on_signal([[maybe_unused]] int number)
{
    exit(EXIT_SUCCESS); /* NOLINT(bugprone-signal-handler): many programs do */
}

/* Only a process that has had threads waits for locks. */
static void allocate_until_signalled(void)
{
    pthread_t thread;
    is_done = true;
    pthread_create(&thread, nullptr, keep_allocating, nullptr);
    pthread_join(thread, nullptr);
    signal(SIGALRM, exit_on_signal);
    ualarm(2000, 0);
    for (;;)
        allocate_under_mutex();
}

[[gnu::noinline]] static void run_plugin(const char *path)
{
    void *plugin = dlopen(path, RTLD_NOW);
    bool (*run)(void) = plugin ? dlsym(plugin, "plugin_run") : nullptr;
    if (!run || !run() || dlclose(plugin))
        errx(EXIT_FAILURE, "%s", dlerror());
}

int main(int argc, char **argv)
{
    if (!strcmp(argv[1], "--stress"))
        stress(argv[2]);
    else if (!strcmp(argv[1], "--exit"))
        allocate_until_signalled();
    else
        for (int i = 1; i < argc; i++)
            run_plugin(argv[i]);
    return EXIT_SUCCESS;
}
