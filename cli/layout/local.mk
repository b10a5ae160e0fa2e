if BUILD_LAYOUT_COMMAND
dist_man_MANS += man/snug-layout.1
pkglibexec_PROGRAMS += cli/layout/snug-layout

cli_layout_snug_layout_SOURCES = \
	cli/layout/views/advice.c \
	cli/layout/read/attributes.c cli/layout/read/attributes.h \
	cli/layout/rewrite/body.c cli/layout/rewrite/body.h \
	cli/layout/views/byte_map.c \
	cli/layout/read/classes.c cli/layout/read/classes.h \
	cli/layout/views/comparison.c \
	cli/layout/read/cursor.c cli/layout/read/cursor.h \
	cli/layout/rewrite/declaration.c cli/layout/rewrite/declaration.h \
	cli/layout/rewrite/declarators.c cli/layout/rewrite/declarators.h \
	cli/layout/read/directives.c cli/layout/read/directives.h \
	cli/layout/read/encoding.c cli/layout/read/encoding.h \
	cli/layout/read/figures.c cli/layout/read/figures.h \
	cli/layout/read/finder.c cli/layout/read/finder.h \
	cli/layout/read/flags.c cli/layout/read/flags.h \
	cli/layout/views/json.c \
	cli/layout/main.c \
	cli/layout/read/model.c cli/layout/read/model.h \
	cli/layout/common/options.c cli/layout/common/options.h \
	cli/layout/rewrite/ordering.c cli/layout/rewrite/ordering.h \
	cli/layout/common/scratch.h \
	cli/layout/read/pragmas.c cli/layout/read/pragmas.h \
	cli/layout/read/target_traits.c cli/layout/read/target_traits.h \
	cli/layout/read/constants.c cli/layout/read/constants.h \
	cli/layout/common/record.c cli/layout/common/record.h \
	cli/layout/views/rows.c cli/layout/views/rows.h \
	cli/layout/read/source.c cli/layout/read/source.h \
	cli/layout/analysis.c cli/layout/analysis.h \
	cli/layout/views/svg.c \
	cli/layout/views/table.c \
	cli/layout/common/text.c cli/layout/common/text.h \
	cli/layout/read/toolchain.c cli/layout/read/toolchain.h \
	cli/layout/read/unit.c cli/layout/read/unit.h \
	cli/layout/views/views.h
cli_layout_snug_layout_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/cli/layout \
	$(LAYOUT_CFLAGS) $(LIBCLANG_CFLAGS) \
	-DCLANG_RESOURCE_DIR='"$(CLANG_RESOURCE_DIR)"' \
	-DHOST_CPU='"$(host_cpu)"' -DHOST_OS='"$(host_os)"'
# libclang allocates so much that it runs a good deal faster on snug's heap.
cli_layout_snug_layout_LDFLAGS = -static
cli_layout_snug_layout_LDADD = libsnug-malloc.la $(LAYOUT_LIBS) $(LIBCLANG_LIBS)
endif
