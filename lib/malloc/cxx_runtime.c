#include "malloc/cxx_runtime.h"

#include "malloc/loaded.h"
#include "platform/message.h"

#include <dlfcn.h>
#include <stdlib.h>

#define GET_NEW_HANDLER "_ZSt15get_new_handlerv"
#define THROW_BAD_ALLOC "_ZSt17__throw_bad_allocv"

any_function get_new_handler(void) __asm__(GET_NEW_HANDLER);
[[noreturn]] void throw_bad_alloc(void) __asm__(THROW_BAD_ALLOC);

#ifdef PIC
/* The shared library also serves C programs, which may load a C++ runtime later or never. */
[[gnu::weak]] typeof(get_new_handler) get_new_handler;
[[gnu::weak]] typeof(throw_bad_alloc) throw_bad_alloc;

any_function cxx_runtime_function(_Atomic(any_function) *kept, const char *name)
{
    any_function function = *kept;
    if (function)
        return function;
    /* The companion tells a runtime from another allocator. */
    function = loaded_function(name, GET_NEW_HANDLER);
    /* A runtime that came with a plug-in may go with it. */
    if (get_new_handler)
        *kept = function;
    return function;
}

any_function cxx_new_handler(void)
{
    any_function (*get)(void) = get_new_handler;
    if (!get)
        get = (any_function (*)(void))loaded_function(GET_NEW_HANDLER, nullptr);
    return get ? get() : nullptr;
}

void cxx_throw_bad_alloc(void)
{
    any_function thrower =
        throw_bad_alloc ? throw_bad_alloc : loaded_function(THROW_BAD_ALLOC, nullptr);
    /* A static runtime may have been linked without that function. */
    if (!thrower && dlopen("libstdc++.so.6", RTLD_LAZY))
        thrower = loaded_function(THROW_BAD_ALLOC, nullptr);
    if (thrower)
        thrower();
    message_print("operator new is out of memory, and found no C++ runtime to throw bad_alloc");
    abort();
}
#else
/* Only a C++ program pulls this file from the static library, and it links its runtime. */
any_function cxx_new_handler(void)
{
    return get_new_handler();
}

void cxx_throw_bad_alloc(void)
{
    throw_bad_alloc();
}
#endif
