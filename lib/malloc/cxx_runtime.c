#include "malloc/cxx_runtime.h"

#include "platform/message.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define GET_NEW_HANDLER "_ZSt15get_new_handlerv"
#define THROW_BAD_ALLOC "_ZSt17__throw_bad_allocv"

cxx_function get_new_handler(void) __asm__(GET_NEW_HANDLER);
_Noreturn void throw_bad_alloc(void) __asm__(THROW_BAD_ALLOC);

#ifdef PIC
/* The shared library also serves C programs, which may load a C++ runtime later or never. */
__attribute__((weak)) __typeof__(get_new_handler) get_new_handler;
__attribute__((weak)) __typeof__(throw_bad_alloc) throw_bad_alloc;

static cxx_function find_in(void *library, const char *name)
{
    void *address = dlsym(library, name);
    cxx_function function;
    memcpy(&function, &address, sizeof function);
    return function;
}

cxx_function cxx_runtime_symbol(const char *name)
{
    static const char *const runtimes[] = {"libstdc++.so.6", "libc++.so.1"};
    cxx_function function = find_in(RTLD_NEXT, name);
    for (size_t i = 0; !function && i < sizeof runtimes / sizeof *runtimes; i++) {
        void *library = dlopen(runtimes[i], RTLD_LAZY | RTLD_NOLOAD);
        function = library ? find_in(library, name) : NULL;
    }
    return function;
}

cxx_function cxx_new_handler(void)
{
    cxx_function (*get)(void) = get_new_handler;
    if (!get)
        get = (cxx_function(*)(void))cxx_runtime_symbol(GET_NEW_HANDLER);
    return get ? get() : NULL;
}

void cxx_throw_bad_alloc(void)
{
    cxx_function thrower = throw_bad_alloc ? throw_bad_alloc : cxx_runtime_symbol(THROW_BAD_ALLOC);
    /* A program with a static runtime may have been linked without that function. */
    if (!thrower && dlopen("libstdc++.so.6", RTLD_LAZY))
        thrower = cxx_runtime_symbol(THROW_BAD_ALLOC);
    if (thrower)
        thrower();
    message_print("operator new is out of memory, and found no C++ runtime to throw bad_alloc");
    abort();
}
#else
/* Only a C++ program pulls this file from the static library, and it links its runtime. */
cxx_function cxx_new_handler(void)
{
    return get_new_handler();
}

void cxx_throw_bad_alloc(void)
{
    throw_bad_alloc();
}
#endif
