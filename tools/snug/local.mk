include tools/measure/local.mk

EXTRA_DIST += tools/demo

if BUILD_COMMAND
bin_PROGRAMS += tools/snug/snug
dist_man_MANS += man/snug.1
endif

tools_snug_snug_SOURCES = \
	lib/report/ledger.c lib/report/ledger.h \
	tools/snug/command.h tools/snug/compare.c tools/snug/main.c tools/snug/overhead.c \
	tools/snug/relay.c tools/snug/relay.h \
	tools/snug/replay.c tools/snug/replay.h \
	tools/snug/run.c \
	tools/snug/target.c tools/snug/target.h
tools_snug_snug_CPPFLAGS = $(measure_cppflags)
tools_snug_snug_LDADD = tools/measure/libmeasure.la
