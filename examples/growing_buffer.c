/* Reads all of standard input. The buffer keeps no capacity of its own: snug_size knows it, with
 * the slack that rounding added. */
#include <snug/heap.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    char *bytes = nullptr;
    size_t length = 0;
    unsigned growths = 0;

    while (!feof(stdin)) {
        char *grown = snug_realloc(bytes, length + length / 2 + 100);
        if (grown) {
            bytes = grown;
            growths++;
            length += fread(bytes + length, 1, snug_size(bytes) - length, stdin);
        }
        if (!grown || ferror(stdin)) {
            perror("growing_buffer");
            snug_free(bytes);
            return EXIT_FAILURE;
        }
    }

    printf("read %zu bytes; grew %u times\n", length, growths);
    snug_free(bytes);
    return EXIT_SUCCESS;
}
