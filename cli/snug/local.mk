include cli/measure/local.mk

EXTRA_DIST += tools/demo

if BUILD_COMMAND
bin_PROGRAMS += cli/snug/snug
dist_man_MANS += man/snug.1
endif

# What snug-profile needs too, to start a command as `snug run` does.
launch_sources = $(profile_table_sources) \
	cli/snug/command.c cli/snug/command.h \
	cli/snug/executable.c cli/snug/executable.h \
	cli/snug/launch.c cli/snug/launch.h \
	cli/snug/supervisor.c cli/snug/supervisor.h

cli_snug_snug_SOURCES = \
	$(launch_sources) \
	cli/snug/compare.c cli/snug/main.c cli/snug/overhead.c \
	cli/snug/replay.c cli/snug/replay.h \
	cli/snug/run.c
cli_snug_snug_CPPFLAGS = $(measure_cppflags)
cli_snug_snug_LDADD = cli/measure/libmeasure.la
