/* Linked with libsnug and run with libsnug-malloc preloaded. */
#include <dlfcn.h>
#include <snug.h>
#include <stdlib.h>

int main(void)
{
    /* libsnug's own copies, rather than the preloaded ones that come first. */
    void *library = dlopen("libsnug.so.0", RTLD_NOW | RTLD_NOLOAD);
    void *(*allocate)(size_t) = dlsym(library, "snug_malloc");
    void (*release)(void *) = dlsym(library, "snug_free");
    if (allocate == snug_malloc)
        return 1;
    for (size_t size = 1; size < 100000000; size *= 3) {
        free(allocate(size));
        release(malloc(size));
    }
    return !snug_check();
}
