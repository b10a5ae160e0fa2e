/* Memory that is freed all at once. Like the rest of GLib, it aborts if memory runs out. */
#ifndef LAYOUT_POOL_H
#define LAYOUT_POOL_H

#include <glib.h>

typedef GPtrArray Pool;

static inline Pool *pool_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

static inline void *pool_keep(Pool *pool, void *memory)
{
    g_ptr_array_add(pool, memory);
    return memory;
}

#define POOL_NEW(pool, T, count) ((T *)pool_keep(pool, g_new0(T, count)))
#define POOL_PRINTF(pool, ...) ((char *)pool_keep(pool, g_strdup_printf(__VA_ARGS__)))

#endif
