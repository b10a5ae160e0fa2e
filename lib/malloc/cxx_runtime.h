/* What operator new needs from the C++ runtime, reached without linking it. */
#ifndef SNUG_CXX_RUNTIME_H
#define SNUG_CXX_RUNTIME_H

#include <stdint.h>

/* How the C++ ABI spells size_t in a symbol. */
#if SIZE_MAX > UINT32_MAX
#define CXX_SIZE "m"
#else
#define CXX_SIZE "j"
#endif

typedef void (*cxx_function)(void);

/* NULL if the program has set none. */
cxx_function cxx_new_handler(void);

_Noreturn void cxx_throw_bad_alloc(void);

/* The runtime's own definition of a symbol, or NULL. Only in the shared library. */
cxx_function cxx_runtime_symbol(const char *name);

#endif
