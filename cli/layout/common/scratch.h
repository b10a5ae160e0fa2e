/* Memory that is freed all at once. Like the rest of GLib, it aborts if memory runs out. */
#ifndef LAYOUT_SCRATCH_H
#define LAYOUT_SCRATCH_H

#include <glib.h>

typedef GPtrArray Scratch;

static inline Scratch *scratch_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

static inline void *scratch_keep(Scratch *scratch, void *memory)
{
    g_ptr_array_add(scratch, memory);
    return memory;
}

#define SCRATCH_NEW(scratch, T, count) ((T *)scratch_keep(scratch, g_new0(T, count)))
#define SCRATCH_PRINTF(scratch, ...) ((char *)scratch_keep(scratch, g_strdup_printf(__VA_ARGS__)))

#endif
