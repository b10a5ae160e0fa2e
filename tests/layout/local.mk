check_PROGRAMS += tests/layout/api
TESTS += tests/layout/api
EXTRA_DIST += tests/layout/worked-examples.h tests/layout/worked-examples.tsv

tests_layout_api_SOURCES = \
	tests/layout/block.c \
	tests/layout/errors.c \
	tests/layout/examples.c \
	tests/layout/reorder.c \
	tests/layout/rules.c \
	$(sampler_sources)
tests_layout_api_CFLAGS = $(sampler_cflags) \
	-DEXAMPLES_TSV='"$(abs_srcdir)/tests/layout/worked-examples.tsv"'
tests_layout_api_LDADD = libsnug.la tests/support/libsupport.la $(CRITERION_LIBS)

layout_scripts = \
	tests/layout/classes.sh tests/layout/compilers.sh tests/layout/input.sh \
	tests/layout/objects.sh tests/layout/output.sh tests/layout/pragmas.sh \
	tests/layout/project.sh tests/layout/reorder.sh tests/layout/toolchains.sh
EXTRA_DIST += $(layout_scripts) tests/layout/common.sh tests/layout/samples

if BUILD_LAYOUT_COMMAND
check_PROGRAMS += tests/layout/oracle
TESTS += $(layout_scripts)

tests_layout_oracle_SOURCES = tests/layout/oracle.c $(sampler_sources)
tests_layout_oracle_CFLAGS = $(sampler_cflags)
tests_layout_oracle_LDADD = libcore.la tests/support/libsupport.la
endif

include bench/layout/local.mk
