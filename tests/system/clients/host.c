/* A C program in which the C++ runtime arrives late and stays local to a plug-in. */
#include <dlfcn.h>
#include <stddef.h>

int main(int argc, char **argv)
{
    void *plugin = argc == 2 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
    int (*survives_exhaustion)(void) = plugin ? dlsym(plugin, "survives_exhaustion") : NULL;
    return !survives_exhaustion || !survives_exhaustion();
}
