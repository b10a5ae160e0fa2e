if BUILD_LAYOUT_COMMAND
dist_man_MANS += man/snug-layout.1
pkglibexec_PROGRAMS += tools/snug-layout/snug-layout

tools_snug_layout_snug_layout_SOURCES = \
	tools/snug-layout/advice.c \
	tools/snug-layout/attributes.c tools/snug-layout/attributes.h \
	tools/snug-layout/body.c tools/snug-layout/body.h \
	tools/snug-layout/byte_map.c \
	tools/snug-layout/classes.c tools/snug-layout/classes.h \
	tools/snug-layout/comparison.c \
	tools/snug-layout/cursor.c tools/snug-layout/cursor.h \
	tools/snug-layout/declaration.c tools/snug-layout/declaration.h \
	tools/snug-layout/declarators.c tools/snug-layout/declarators.h \
	tools/snug-layout/directives.c tools/snug-layout/directives.h \
	tools/snug-layout/encoding.c tools/snug-layout/encoding.h \
	tools/snug-layout/figures.c tools/snug-layout/figures.h \
	tools/snug-layout/finder.c tools/snug-layout/finder.h \
	tools/snug-layout/flags.c tools/snug-layout/flags.h \
	tools/snug-layout/json.c \
	tools/snug-layout/main.c \
	tools/snug-layout/model.c tools/snug-layout/model.h \
	tools/snug-layout/options.c tools/snug-layout/options.h \
	tools/snug-layout/ordering.c tools/snug-layout/ordering.h \
	tools/snug-layout/pool.h \
	tools/snug-layout/pragmas.c tools/snug-layout/pragmas.h \
	tools/snug-layout/probe.c tools/snug-layout/probe.h \
	tools/snug-layout/questions.c tools/snug-layout/questions.h \
	tools/snug-layout/record.c tools/snug-layout/record.h \
	tools/snug-layout/rows.c tools/snug-layout/rows.h \
	tools/snug-layout/source.c tools/snug-layout/source.h \
	tools/snug-layout/survey.c tools/snug-layout/survey.h \
	tools/snug-layout/svg.c \
	tools/snug-layout/table.c \
	tools/snug-layout/text.c tools/snug-layout/text.h \
	tools/snug-layout/toolchain.c tools/snug-layout/toolchain.h \
	tools/snug-layout/unit.c tools/snug-layout/unit.h \
	tools/snug-layout/views.h
tools_snug_layout_snug_layout_CPPFLAGS = $(AM_CPPFLAGS) $(LAYOUT_CFLAGS) $(LIBCLANG_CFLAGS) \
	-DCLANG_RESOURCE_DIR='"$(CLANG_RESOURCE_DIR)"' \
	-DHOST_CPU='"$(host_cpu)"' -DHOST_OS='"$(host_os)"'
# libclang allocates so much that it runs a good deal faster on snug's heap.
tools_snug_layout_snug_layout_LDFLAGS = -static
tools_snug_layout_snug_layout_LDADD = libsnug-malloc.la $(LAYOUT_LIBS) $(LIBCLANG_LIBS)
endif
