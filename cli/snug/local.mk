include cli/measure/local.mk

EXTRA_DIST += tools/demo

if BUILD_COMMAND
bin_PROGRAMS += cli/snug/snug
dist_man_MANS += man/snug.1
endif

cli_snug_snug_SOURCES = \
	lib/report/histogram.c lib/report/histogram.h \
	cli/snug/command.h cli/snug/compare.c cli/snug/main.c cli/snug/overhead.c \
	cli/snug/supervisor.c cli/snug/supervisor.h \
	cli/snug/replay.c cli/snug/replay.h \
	cli/snug/run.c \
	cli/snug/executable.c cli/snug/executable.h
cli_snug_snug_CPPFLAGS = $(measure_cppflags)
cli_snug_snug_LDADD = cli/measure/libmeasure.la
