/* What operator new needs from the C++ runtime, reached without linking it. */
#ifndef SNUG_CXX_RUNTIME_H
#define SNUG_CXX_RUNTIME_H

#include "malloc/binding.h"

#include <stdint.h>

/* How the C++ ABI spells size_t in a symbol. */
#if SIZE_MAX > UINT32_MAX
#define CXX_SIZE "m"
#else
#define CXX_SIZE "j"
#endif

/* NULL if the program has set none. */
any_function cxx_new_handler(void);

[[noreturn]] void cxx_throw_bad_alloc(void);

/* The runtime's own definition of a function, or NULL. `kept` starts as NULL, and saves later calls
 * the search. Only in the shared library. */
any_function cxx_runtime_function(_Atomic(any_function) *kept, const char *name);

#endif
