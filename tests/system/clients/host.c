/* A C program in which the C++ runtime arrives late and stays local to a plug-in. */
#include <dlfcn.h>
#include <stddef.h>

int main(int argc, char **argv)
{
    void *plugin = argc == 2 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : nullptr;
    int (*succeeds)(void) = plugin ? dlsym(plugin, "succeeds") : nullptr;
    return !succeeds || !succeeds();
}
