/* Writes every byte that the heap says a block has. Fortified, this aborts if the compiler has been
 * told that a block is only as large as was asked. */
#include <snug.h>
#include <string.h>

static volatile size_t asked = 17;

#define FILL(allocation)                                                                           \
    do {                                                                                           \
        void *block = allocation;                                                                  \
        filled += snug_size(memset(block, 1, snug_size(block)));                                   \
    } while (0)

int main(void)
{
    size_t filled = 0;
    FILL(snug_malloc(asked));
    FILL(snug_calloc(1, asked));
    FILL(snug_realloc(nullptr, asked));
    FILL(snug_aligned_alloc(32, asked));
    FILL(snug_aligned_calloc(32, 1, asked));
    FILL(snug_aligned_realloc(nullptr, 32, asked));
    return filled != 6 * 32;
}
