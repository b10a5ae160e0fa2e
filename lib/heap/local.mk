pkginclude_HEADERS += \
	include/snug/align.h include/snug/api.h include/snug/fast.h include/snug/heap.h \
	include/snug/thread_local.h

core_sources += \
	lib/heap/entry/api.c \
	lib/heap/entry/block.c lib/heap/entry/block.h \
	lib/heap/caches/cache.c lib/heap/caches/cache.h \
	lib/heap/caches/capacity.c lib/heap/caches/capacity.h \
	lib/heap/slabs/central.c lib/heap/slabs/central.h \
	lib/heap/entry/check.c \
	lib/heap/entry/fork.c lib/heap/entry/fork.h \
	lib/heap/entry/entry.c lib/heap/entry/entry.h \
	lib/heap/pages/fit.c lib/heap/pages/fit.h \
	lib/heap/entry/guarded.c lib/heap/entry/guarded.h \
	lib/heap/records/list.h \
	lib/heap/entry/misuse.c lib/heap/entry/misuse.h \
	lib/heap/records/pagemap.c lib/heap/records/pagemap.h \
	lib/heap/pages/pages.c lib/heap/pages/pages.h \
	lib/heap/entry/process.c lib/heap/entry/process.h \
	lib/heap/policy/reclaim.c lib/heap/policy/reclaim.h \
	lib/heap/entry/resize.c lib/heap/entry/resize.h \
	lib/heap/pages/runs.c lib/heap/pages/runs.h \
	lib/heap/records/settings.c lib/heap/records/settings.h \
	lib/heap/records/size_class.c lib/heap/records/size_class.h \
	lib/heap/slabs/slab.c lib/heap/slabs/slab.h \
	lib/heap/records/span.c lib/heap/records/span.h \
	lib/heap/caches/stack.c lib/heap/caches/stack.h \
	lib/heap/entry/stats.c \
	lib/heap/policy/supply.c lib/heap/policy/supply.h \
	lib/heap/caches/threads.c lib/heap/caches/threads.h \
	lib/heap/records/units.h
