include_HEADERS += include/snug.hpp
pkginclude_HEADERS += include/snug/arena.h include/snug/pool.h include/snug/zone.h
dist_man_MANS += man/snug_arena.3 man/snug_pool.3 man/snug_zone.3

# The files outside hosted/ also build freestanding.
core_sources += \
	lib/region/arena.c lib/region/arena_copy.c lib/region/arena_core.h lib/region/arena_room.h \
	lib/region/buffer.h lib/region/host.h \
	lib/region/pool.c lib/region/pool_core.h \
	lib/region/segment.c lib/region/segment.h lib/region/segment_check.c lib/region/segment_core.h \
	lib/region/segment_holes.h lib/region/watch.h \
	lib/region/zone.c lib/region/zone_core.h lib/region/zone_inspect.c \
	lib/region/hosted/arena_growth.c lib/region/hosted/arena_print.c \
	lib/region/hosted/chunk.c lib/region/hosted/chunk.h \
	lib/region/hosted/chunk_table.c lib/region/hosted/chunk_table.h \
	lib/region/hosted/heap_pool.h lib/region/hosted/pool_growth.c lib/region/hosted/pool_trim.c \
	lib/region/hosted/watch.c lib/region/hosted/watch_list.c lib/region/hosted/watch_list.h \
	lib/region/hosted/zone_growth.c
