EXTRA_DIST += tests/command/bench.sh tests/command/common.sh tests/command/compare.sh \
	tests/command/installed.sh tests/command/overhead.sh tests/command/random.sh \
	tests/command/report.sh tests/command/run.sh tests/command/server.sh

if CAN_PROBE
check_PROGRAMS += tests/command/subject
TESTS += tests/command/report.sh
endif

tests_command_subject_SOURCES = tests/command/subject.c
tests_command_subject_CFLAGS = $(test_cflags)

if BUILD_COMMAND
check_PROGRAMS += tests/command/core
check_LTLIBRARIES += tests/command/toy.la
TESTS += tests/command/core tests/command/run.sh
if HAVE_BENCH_PACKAGES
TESTS += tests/command/compare.sh tests/command/overhead.sh tests/command/installed.sh \
	tests/command/server.sh
if HAVE_CXX
TESTS += tests/command/bench.sh tests/command/random.sh
endif
endif
endif

tests_command_core_SOURCES = tests/command/core.c
tests_command_core_CPPFLAGS = $(measure_cppflags)
tests_command_core_CFLAGS = $(test_cflags)
tests_command_core_LDADD = cli/measure/libmeasure.la $(CRITERION_LIBS)

tests_command_toy_la_SOURCES = tests/command/toy.c
tests_command_toy_la_CFLAGS = $(test_cflags)
tests_command_toy_la_LDFLAGS = -module -avoid-version -shared -rpath $(abs_builddir)
