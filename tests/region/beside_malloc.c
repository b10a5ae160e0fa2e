/* snug's heap beside a malloc that a checker wants for itself.
 *
 *   beside_malloc hold      the only pointers to some malloc blocks are in a block of snug's
 *   beside_malloc lose      there are none
 *   beside_malloc measure   succeeds if malloc's blocks are snug's */
#include <snug/heap.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCKS = 10 };

static void *volatile *holder;

int main(int argc, char **argv)
{
    if (argc != 2)
        return EXIT_FAILURE;
    if (strcmp(argv[1], "measure") == 0) {
        void *block = malloc(100);
        size_t size = snug_size(block);
        free(block);
        return size == snug_good_size(100) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    holder = snug_calloc(BLOCKS, sizeof *holder);
    for (int i = 0; i < BLOCKS; i++)
        holder[strcmp(argv[1], "hold") == 0 ? i : 0] = malloc(100);
    return EXIT_SUCCESS;
}
