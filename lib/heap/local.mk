pkginclude_HEADERS += \
	include/snug/align.h include/snug/api.h include/snug/fast.h include/snug/heap.h

core_sources += \
	lib/heap/api.c \
	lib/heap/block.c lib/heap/block.h \
	lib/heap/cache.c lib/heap/cache.h \
	lib/heap/capacity.c lib/heap/capacity.h \
	lib/heap/central.c lib/heap/central.h \
	lib/heap/check.c \
	lib/heap/entry.c lib/heap/entry.h \
	lib/heap/fit.c lib/heap/fit.h \
	lib/heap/guarded.c lib/heap/guarded.h \
	lib/heap/list.h \
	lib/heap/misuse.c lib/heap/misuse.h \
	lib/heap/pagemap.c lib/heap/pagemap.h \
	lib/heap/pages.c lib/heap/pages.h \
	lib/heap/process.c lib/heap/process.h \
	lib/heap/reclaim.c lib/heap/reclaim.h \
	lib/heap/resize.c lib/heap/resize.h \
	lib/heap/runs.c lib/heap/runs.h \
	lib/heap/settings.c lib/heap/settings.h \
	lib/heap/size_class.c lib/heap/size_class.h \
	lib/heap/slab.c lib/heap/slab.h \
	lib/heap/span.c lib/heap/span.h \
	lib/heap/stack.c lib/heap/stack.h \
	lib/heap/stats.c \
	lib/heap/supply.c lib/heap/supply.h \
	lib/heap/threads.c lib/heap/threads.h \
	lib/heap/units.h
