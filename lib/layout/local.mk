pkginclude_HEADERS += include/snug/layout.h
dist_man_MANS += man/snug_layout.3

core_sources += \
	lib/layout/block.c \
	lib/layout/coverage.h \
	lib/layout/fault.c lib/layout/fault.h \
	lib/layout/field.c lib/layout/field.h \
	lib/layout/shape_cache.c lib/layout/shape_cache.h \
	lib/layout/nearest.c \
	lib/layout/problem.c lib/layout/problem.h \
	lib/layout/reorder.c \
	lib/layout/shape.c lib/layout/shape.h \
	lib/layout/smallest.c \
	lib/layout/target.c lib/layout/target.h
