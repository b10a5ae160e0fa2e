/* With no C library, misuse that is caught ends in a processor fault. */
#include <snug/pool.h>

int main(void)
{
    static char memory[SNUG_POOL_BUFFER_SIZE(4, 4, 2)];
    snug_pool *pool = snug_pool_create_in(memory, sizeof memory, 4, 4);
    void *slot = snug_pool_alloc(pool);
    snug_pool_free(pool, slot);
    snug_pool_free(pool, slot);
    return 0;
}
