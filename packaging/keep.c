/* A program that allocates only through other libraries never names malloc. The linker would then
 * drop libsnug-malloc.so under --as-needed, and take nothing from libsnug-malloc.a.
 *
 * This names it. It is installed as libsnug-keep.a but is a plain object, which a linker always
 * takes whole. Being a -l flag, it keeps its place through build tools that sort flags by kind. */
#include <stdlib.h>

/* A constructor, so that --gc-sections keeps the reference. */
__attribute__((constructor)) static void name_the_allocator(void)
{
    free(NULL);
}
