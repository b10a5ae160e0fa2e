EXTRA_DIST += cli/profile/pprof.proto

if BUILD_PROFILE_COMMAND
pkglibexec_PROGRAMS += cli/profile/snug-profile

cli_profile_snug_profile_SOURCES = $(launch_sources) \
	cli/profile/json.c \
	cli/profile/main.c \
	cli/profile/pprof.c \
	cli/profile/profile.c cli/profile/profile.h \
	cli/profile/source.c cli/profile/source.h \
	cli/profile/summary.c cli/profile/summary.h \
	cli/profile/svg.c \
	cli/profile/symbols.c cli/profile/symbols.h \
	cli/profile/terminal.c \
	cli/profile/views.h
nodist_cli_profile_snug_profile_SOURCES = $(pprof_generated)
cli_profile_snug_profile_CPPFLAGS = $(measure_cppflags) -isystem cli/profile $(PROFILE_CFLAGS)
cli_profile_snug_profile_LDADD = cli/measure/libmeasure.la $(PROFILE_LIBS)

pprof_generated = cli/profile/pprof.pb-c.c cli/profile/pprof.pb-c.h
CLEANFILES += $(pprof_generated)

cli/profile/snug_profile-pprof.$(OBJEXT): cli/profile/pprof.pb-c.h
cli/profile/pprof.pb-c.h: cli/profile/pprof.pb-c.c
cli/profile/pprof.pb-c.c: cli/profile/pprof.proto
	$(AM_V_GEN)$(MKDIR_P) cli/profile && \
		$(PROTOC_C) --proto_path=$(srcdir)/cli/profile --c_out=cli/profile pprof.proto

# protoc-c's code is not written for the project's strict warnings.
cli/profile/snug_profile-pprof.pb-c.$(OBJEXT): strict_warnings =
endif
