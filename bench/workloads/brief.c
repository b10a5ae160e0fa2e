/* A process that allocates about as much as a small utility does, and ends. */
#include <stdlib.h>
#include <string.h>

int main(void)
{
    static void *blocks[64];
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        size_t size = i % 16 ? 8 + 8 * (i % 16) : 1024 + 64 * i;
        blocks[i] = malloc(size);
        if (!blocks[i])
            return EXIT_FAILURE;
        memset(blocks[i], 1, size);
    }
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i += 2)
        free(blocks[i]);
    return EXIT_SUCCESS;
}
