#include "heap/central.h"
#include "heap/pagemap.h"
#include "heap/pages.h"
#include "heap/process.h"
#include "heap/threads.h"

#include <snug/heap.h>

snug_heap_stats snug_stats(void)
{
    process_start();
    process_lock_all();
    size_t in_slabs = 0;
    size_t lent = 0;
    for (size_t size_class = FIRST_CLASS; size_class <= LAST_CLASS; size_class++) {
        in_slabs += central_of(size_class)->slab_bytes;
        lent += central_of(size_class)->lent * size_class_bytes(size_class);
    }
    size_t live_in_slabs = excess(lent, threads_cached_bytes());
    size_t metadata = span_pool_bytes() + pagemap_bytes() +
                      (threads->running_count + threads->idle_count) * threads->record_bytes;
    snug_heap_stats stats = {
        .live_bytes = pages_taken_bytes() - in_slabs + live_in_slabs,
        .cached_bytes = in_slabs - live_in_slabs,
        .retained_bytes = pages_dirty_bytes(),
        .mapped_bytes = pages_mapped_bytes() + metadata,
        .metadata_bytes = metadata,
        .threads = threads->running_count,
    };
    process_unlock_all();
    return stats;
}
