#include "heap/caches/capacity.h"
#include "heap/caches/threads.h"
#include "heap/entry/guarded.h"
#include "heap/entry/process.h"
#include "heap/pages/pages.h"
#include "heap/records/pagemap.h"
#include "heap/records/settings.h"
#include "heap/slabs/central.h"

#include <snug/heap.h>

snug_heap_stats snug_stats(void)
{
    process_start();
    process_lock_all();
    size_t in_slabs = 0;
    size_t lent = 0;
    for (struct central *central = NULL; (central = central_next(central));) {
        in_slabs += central->slab_bytes;
        lent += central->lent * size_class_bytes(central->size_class);
    }
    size_t running = budget->caches;
    size_t live_in_slabs = excess(lent, threads_cached_bytes());
    size_t metadata = span_pool_bytes() + pagemap_bytes() +
                      (running + threads->idle_count) * threads->record_bytes;
    snug_heap_stats stats = {
        .live_bytes = pages_taken_bytes() - in_slabs + live_in_slabs,
        .cached_bytes = in_slabs - live_in_slabs,
        .retained_bytes = pages_dirty_bytes(),
        .mapped_bytes = pages_mapped_bytes() + metadata,
        .metadata_bytes = metadata,
        .threads = running,
    };
    process_unlock_all();
    if (settings->under_memcheck)
        stats.live_bytes = guarded_live_bytes();
    return stats;
}
