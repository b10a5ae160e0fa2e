# The measuring core that the snug command and the benchmark runner share.
measure_cppflags = $(AM_CPPFLAGS) -I$(srcdir)/tools $(JANSSON_CFLAGS)
quantity_sources = tools/measure/quantity.c tools/measure/quantity.h

if BUILD_COMMAND
noinst_LTLIBRARIES += tools/measure/libmeasure.la
pkglib_LTLIBRARIES = tools/measure/witness.la
pkglibexec_PROGRAMS += tools/measure/snug-probe
else
if CAN_PROBE
# A build without the command, such as a 32-bit one, can still be measured from one that has it.
check_LTLIBRARIES += tools/measure/witness.la
check_PROGRAMS += tools/measure/snug-probe
endif
endif

tools_measure_libmeasure_la_SOURCES = $(quantity_sources) \
	tools/measure/block.c tools/measure/block.h \
	tools/measure/chart.c tools/measure/chart.h \
	tools/measure/export.c tools/measure/export.h \
	tools/measure/field.c tools/measure/field.h \
	tools/measure/home.c tools/measure/home.h \
	tools/measure/process.c tools/measure/process.h \
	tools/measure/race.c tools/measure/race.h \
	tools/measure/sample.c tools/measure/sample.h \
	tools/measure/table.c tools/measure/table.h \
	tools/measure/text.c tools/measure/text.h \
	tools/measure/trial.c tools/measure/trial.h
tools_measure_libmeasure_la_CPPFLAGS = $(measure_cppflags) -DBINDIR='"$(bindir)"' \
	-DLIBDIR='"$(libdir)"' -DPKGLIBDIR='"$(pkglibdir)"' -DPKGLIBEXECDIR='"$(pkglibexecdir)"'
tools_measure_libmeasure_la_LIBTOOLFLAGS = --tag=disable-shared
tools_measure_libmeasure_la_LIBADD = $(JANSSON_LIBS) -lm

tools_measure_witness_la_SOURCES = tools/measure/probe/witness.c tools/measure/probe/witness.h
tools_measure_witness_la_CPPFLAGS = $(measure_cppflags)
tools_measure_witness_la_LDFLAGS = -module -avoid-version -shared -rpath '$(pkglibdir)'

# Weak symbols stay open until run time only in position-independent code.
probe_cflags = $(AM_CFLAGS) -fPIE -fno-builtin
tools_measure_snug_probe_SOURCES = $(quantity_sources) tools/measure/probe/probe.c \
	tools/measure/probe/churn.h tools/measure/probe/random.h tools/measure/probe/stopwatch.h
tools_measure_snug_probe_CPPFLAGS = $(measure_cppflags)
tools_measure_snug_probe_CFLAGS = $(probe_cflags)
tools_measure_snug_probe_LDFLAGS = -pie
