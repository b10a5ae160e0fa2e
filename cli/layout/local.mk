if BUILD_LAYOUT_COMMAND
dist_man_MANS += man/snug-layout.1
pkglibexec_PROGRAMS += cli/layout/snug-layout

cli_layout_snug_layout_SOURCES = \
	cli/layout/analysis.c cli/layout/analysis.h \
	cli/layout/catalogue.c cli/layout/catalogue.h \
	cli/layout/main.c \
	cli/layout/plan.c cli/layout/plan.h \
	cli/layout/common/options.c cli/layout/common/options.h \
	cli/layout/common/record.c cli/layout/common/record.h \
	cli/layout/common/scratch.h \
	cli/layout/common/text.c cli/layout/common/text.h \
	cli/layout/common/workspace.c cli/layout/common/workspace.h \
	cli/layout/read/attributes.c cli/layout/read/attributes.h \
	cli/layout/read/build.c cli/layout/read/build.h \
	cli/layout/read/classes.c cli/layout/read/classes.h \
	cli/layout/read/coff.c cli/layout/read/coff.h \
	cli/layout/read/compiler.c cli/layout/read/compiler.h \
	cli/layout/read/constants.c cli/layout/read/constants.h \
	cli/layout/read/cursor.c cli/layout/read/cursor.h \
	cli/layout/read/database.c cli/layout/read/database.h \
	cli/layout/read/debug_bases.c cli/layout/read/debug_bases.h \
	cli/layout/read/debug_index.c cli/layout/read/debug_index.h \
	cli/layout/read/debug_info.c cli/layout/read/debug_info.h \
	cli/layout/read/debug_record.c cli/layout/read/debug_record.h \
	cli/layout/read/debug_spelling.c cli/layout/read/debug_spelling.h \
	cli/layout/read/debug_types.c cli/layout/read/debug_types.h \
	cli/layout/read/die.c cli/layout/read/die.h \
	cli/layout/read/edit.c cli/layout/read/edit.h \
	cli/layout/read/encoding.c cli/layout/read/encoding.h \
	cli/layout/read/finder.c cli/layout/read/finder.h \
	cli/layout/read/fit.c cli/layout/read/fit.h \
	cli/layout/read/flags.c cli/layout/read/flags.h \
	cli/layout/read/ignoring.c cli/layout/read/ignoring.h \
	cli/layout/read/input.c cli/layout/read/input.h \
	cli/layout/read/model.c cli/layout/read/model.h \
	cli/layout/read/object.c cli/layout/read/object.h \
	cli/layout/read/parsed_records.c cli/layout/read/parsed_records.h \
	cli/layout/read/selection.c cli/layout/read/selection.h \
	cli/layout/read/source.c cli/layout/read/source.h \
	cli/layout/read/stand_ins.c cli/layout/read/stand_ins.h \
	cli/layout/read/syntax.c cli/layout/read/syntax.h \
	cli/layout/read/target_traits.c cli/layout/read/target_traits.h \
	cli/layout/read/toolchain.c cli/layout/read/toolchain.h \
	cli/layout/read/triples.c cli/layout/read/triples.h \
	cli/layout/read/unit.c cli/layout/read/unit.h \
	cli/layout/rewrite/adviser.c cli/layout/rewrite/adviser.h \
	cli/layout/rewrite/body.c cli/layout/rewrite/body.h \
	cli/layout/rewrite/declaration.c cli/layout/rewrite/declaration.h \
	cli/layout/rewrite/declarators.c cli/layout/rewrite/declarators.h \
	cli/layout/rewrite/initialisers.c cli/layout/rewrite/initialisers.h \
	cli/layout/rewrite/ordering.c cli/layout/rewrite/ordering.h \
	cli/layout/rewrite/trial.c cli/layout/rewrite/trial.h \
	cli/layout/views/advice.c \
	cli/layout/views/byte_map.c \
	cli/layout/views/comparison.c \
	cli/layout/views/json.c \
	cli/layout/views/rows.c cli/layout/views/rows.h \
	cli/layout/views/summary.c \
	cli/layout/views/svg.c \
	cli/layout/views/table.c \
	cli/layout/views/views.h \
	cli/measure/text.c cli/measure/text.h
cli_layout_snug_layout_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/cli/layout -I$(srcdir)/cli \
	$(LAYOUT_CFLAGS) $(LIBCLANG_CFLAGS) \
	-DCLANG_RESOURCE_DIR='"$(CLANG_RESOURCE_DIR)"' \
	-DHOST_CPU='"$(host_cpu)"' -DHOST_OS='"$(host_os)"'
# libclang allocates so much that it runs a good deal faster on snug's heap.
cli_layout_snug_layout_LDFLAGS = -static
cli_layout_snug_layout_LDADD = libsnug-malloc.la $(LAYOUT_LIBS) $(LIBCLANG_LIBS)
endif
