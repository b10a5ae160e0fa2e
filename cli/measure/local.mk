# The measuring core that the snug command and the benchmark runner share.
measure_cppflags = $(AM_CPPFLAGS) -I$(srcdir)/cli $(JANSSON_CFLAGS)
quantity_sources = cli/measure/quantity.c cli/measure/quantity.h

if BUILD_COMMAND
noinst_LTLIBRARIES += cli/measure/libmeasure.la
pkglib_LTLIBRARIES = cli/measure/malloc-owner.la
pkglibexec_PROGRAMS += cli/measure/snug-probe
else
if CAN_PROBE
# A build without the command, such as a 32-bit one, can still be measured from one that has it.
check_LTLIBRARIES += cli/measure/malloc-owner.la
check_PROGRAMS += cli/measure/snug-probe
endif
endif

cli_measure_libmeasure_la_SOURCES = $(quantity_sources) \
	cli/measure/block.c cli/measure/block.h \
	cli/measure/chart.c cli/measure/chart.h \
	cli/measure/export.c cli/measure/export.h \
	cli/measure/contenders.c cli/measure/contenders.h \
	cli/measure/artifact.c cli/measure/artifact.h \
	cli/measure/job.c cli/measure/job.h \
	cli/measure/process.c cli/measure/process.h \
	cli/measure/race.c cli/measure/race.h \
	cli/measure/sample.c cli/measure/sample.h \
	cli/measure/server.c cli/measure/server.h \
	cli/measure/table.c cli/measure/table.h \
	cli/measure/text.c cli/measure/text.h \
	cli/measure/trial.c cli/measure/trial.h
cli_measure_libmeasure_la_CPPFLAGS = $(measure_cppflags) -DBINDIR='"$(bindir)"' \
	-DLIBDIR='"$(libdir)"' -DPKGLIBDIR='"$(pkglibdir)"' -DPKGLIBEXECDIR='"$(pkglibexecdir)"'
cli_measure_libmeasure_la_LIBTOOLFLAGS = --tag=disable-shared
cli_measure_libmeasure_la_LIBADD = $(JANSSON_LIBS) -lm

cli_measure_malloc_owner_la_SOURCES = cli/measure/probe/malloc_owner.c cli/measure/probe/malloc_owner.h
cli_measure_malloc_owner_la_CPPFLAGS = $(measure_cppflags)
cli_measure_malloc_owner_la_LDFLAGS = -module -avoid-version -shared -rpath '$(pkglibdir)'

# Weak symbols stay open until run time only in position-independent code.
probe_cflags = $(AM_CFLAGS) -fPIE -fno-builtin
cli_measure_snug_probe_SOURCES = $(quantity_sources) cli/measure/probe/probe.c \
	cli/measure/probe/churn.h cli/measure/probe/memory.h cli/measure/probe/random.h \
	cli/measure/probe/stopwatch.h
cli_measure_snug_probe_CPPFLAGS = $(measure_cppflags)
cli_measure_snug_probe_CFLAGS = $(probe_cflags)
cli_measure_snug_probe_LDFLAGS = -pie
