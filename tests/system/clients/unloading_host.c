/* Closes a plug-in that has its own copy of snug, then forks and ends a thread that used it. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static void *use_and_close(void *path)
{
    void *plugin = dlopen(path, RTLD_NOW);
    void *(*allocate)(size_t) = plugin ? dlsym(plugin, "snug_malloc") : nullptr;
    void *block = allocate ? allocate(100) : nullptr;
    return block && dlclose(plugin) == 0 ? block : nullptr;
}

int main(int argc, char **argv)
{
    pthread_t thread;
    void *block = nullptr;
    if (argc != 2 || pthread_create(&thread, nullptr, use_and_close, argv[1]) != 0)
        return 1;
    pthread_join(thread, &block);
    int status = 1;
    if (fork() == 0)
        _exit(0);
    wait(&status);
    return !block || status != 0 || puts("done") < 0;
}
