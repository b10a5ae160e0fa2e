pkginclude_HEADERS += include/snug/layout.h
dist_man_MANS += man/snug_layout.3

core_sources += \
	lib/layout/block.c \
	lib/layout/coverage.h \
	lib/layout/fault.c lib/layout/fault.h \
	lib/layout/field.c lib/layout/field.h \
	lib/layout/known.c lib/layout/known.h \
	lib/layout/nearest.c \
	lib/layout/puzzle.c lib/layout/puzzle.h \
	lib/layout/reorder.c \
	lib/layout/shape.c lib/layout/shape.h \
	lib/layout/smallest.c \
	lib/layout/target.c lib/layout/target.h
