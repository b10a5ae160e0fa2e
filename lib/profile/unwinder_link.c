/* Draws a private copy of the compiler's unwinder into the shared libraries. A static link leaves
 * this file out, since nothing names it. So does musl, whose compiler may be a wrapper around one
 * with an unwinder for glibc. */
#include <stdint.h> /* defines __GLIBC__, where that is the C library */
#include <unwind.h>

#ifdef __GLIBC__
__attribute__((used)) static __typeof__(_Unwind_Backtrace) *const unwinder = _Unwind_Backtrace;
#endif
