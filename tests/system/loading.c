/* The shared libraries opened at run time, by a program that is linked with neither. */
#include "support/support.h"

#include <criterion/criterion.h>
#include <dlfcn.h>
#include <stdlib.h>

static void *(*allocate)(size_t);
static void (*release)(void *);
static size_t (*size_of)(const void *);
static pthread_barrier_t step;

static void *open_library(const char *path, int flags)
{
    void *library = dlopen(path, RTLD_NOW | flags);
    REQUIRE(library != nullptr, "%s", dlerror());
    allocate = dlsym(library, "snug_malloc");
    release = dlsym(library, "snug_free");
    size_of = dlsym(library, "snug_size");
    return library;
}

static void *allocate_while_open([[maybe_unused]] void *argument)
{
    pthread_barrier_wait(&step);
    for (size_t size = 16; size <= MIB; size *= 2)
        release(allocate(size));
    void *kept = allocate(100);
    pthread_barrier_wait(&step);
    pthread_barrier_wait(&step);
    return kept;
}

Test(loading, threads_may_start_before_dlopen_and_end_after_dlclose)
{
    pthread_t threads[4];
    pthread_barrier_init(&step, nullptr, COUNT(threads) + 1);
    for (int round = 0; round < 50; round++) {
        for (size_t i = 0; i < COUNT(threads); i++)
            threads[i] = thread_start(allocate_while_open, nullptr);
        void *library = open_library(".libs/libsnug.so", RTLD_LOCAL);
        pthread_barrier_wait(&step);
        pthread_barrier_wait(&step);
        cr_assert(dlclose(library) == 0);
        pthread_barrier_wait(&step);

        void *kept[COUNT(threads)];
        for (size_t i = 0; i < COUNT(threads); i++)
            kept[i] = thread_join(threads[i]);
        library = open_library(".libs/libsnug.so", RTLD_LOCAL);
        for (size_t i = 0; i < COUNT(threads); i++)
            release(kept[i]);
        dlclose(library);
    }
}

Test(loading, libsnug_leaves_malloc_alone)
{
    void *library = open_library(".libs/libsnug.so", RTLD_GLOBAL);
    void *(*found)(size_t) = dlsym(library, "malloc");
    void *block = found(100);
    cr_assert(size_of(block) == 0);
    free(block);
}

Test(loading, both_libraries_share_one_heap)
{
    open_library(".libs/libsnug.so", RTLD_GLOBAL);
    void *block = allocate(100);
    open_library(".libs/libsnug-malloc.so", RTLD_LOCAL);
    cr_assert(size_of(block) == 112);
    release(block);
}
