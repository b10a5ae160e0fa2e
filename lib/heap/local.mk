pkginclude_HEADERS += \
	include/snug/align.h include/snug/api.h include/snug/fast.h include/snug/heap.h \
	include/snug/thread_local.h

core_sources += \
	lib/heap/caches/cache.c lib/heap/caches/cache.h \
	lib/heap/caches/drain.c lib/heap/caches/drain.h \
	lib/heap/caches/span_cache.c lib/heap/caches/span_cache.h \
	lib/heap/caches/threads.c lib/heap/caches/threads.h \
	lib/heap/entry/api.c \
	lib/heap/entry/block.c lib/heap/entry/block.h \
	lib/heap/entry/check.c \
	lib/heap/entry/conceal.h \
	lib/heap/entry/entry.c lib/heap/entry/entry.h \
	lib/heap/entry/fork.c lib/heap/entry/fork.h \
	lib/heap/entry/guarded.c lib/heap/entry/guarded.h \
	lib/heap/entry/misuse.c lib/heap/entry/misuse.h \
	lib/heap/entry/process.c lib/heap/entry/process.h \
	lib/heap/entry/profiled.c lib/heap/entry/profiled.h \
	lib/heap/entry/resize.c lib/heap/entry/resize.h \
	lib/heap/entry/stats.c \
	lib/heap/entry/zero.c lib/heap/entry/zero.h \
	lib/heap/pages/huge.c lib/heap/pages/huge.h \
	lib/heap/pages/mapping.c lib/heap/pages/mapping.h \
	lib/heap/pages/pages.c lib/heap/pages/pages.h \
	lib/heap/pages/release.c lib/heap/pages/release.h \
	lib/heap/pages/runs.c lib/heap/pages/runs.h \
	lib/heap/pages/tree.c lib/heap/pages/tree.h \
	lib/heap/policy/chores.c lib/heap/policy/chores.h \
	lib/heap/policy/forecast.c lib/heap/policy/forecast.h \
	lib/heap/policy/reclaim.c lib/heap/policy/reclaim.h \
	lib/heap/policy/supply.c lib/heap/policy/supply.h \
	lib/heap/records/bitmap.c lib/heap/records/bitmap.h \
	lib/heap/records/fault.c lib/heap/records/fault.h \
	lib/heap/records/list.h \
	lib/heap/records/marks.c lib/heap/records/marks.h \
	lib/heap/records/pagemap.c lib/heap/records/pagemap.h \
	lib/heap/records/settings.c lib/heap/records/settings.h \
	lib/heap/records/size_class.c lib/heap/records/size_class.h \
	lib/heap/records/span.c lib/heap/records/span.h \
	lib/heap/records/units.h \
	lib/heap/slabs/central.c lib/heap/slabs/central.h \
	lib/heap/slabs/slab.c lib/heap/slabs/slab.h
