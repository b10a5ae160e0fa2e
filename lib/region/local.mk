include_HEADERS += include/snug.hpp
pkginclude_HEADERS += include/snug/arena.h include/snug/pool.h
dist_man_MANS += man/snug_arena.3 man/snug_pool.3

# The files outside hosted/ also build freestanding.
core_sources += \
	lib/region/arena.c lib/region/arena_core.h lib/region/arena_copy.c \
	lib/region/buffer.h lib/region/host.h \
	lib/region/pool.c lib/region/pool_core.h \
	lib/region/watch.h \
	lib/region/hosted/arena_growth.c lib/region/hosted/arena_print.c \
	lib/region/hosted/chunk.c lib/region/hosted/chunk.h \
	lib/region/hosted/pool_growth.c \
	lib/region/hosted/watch.c
