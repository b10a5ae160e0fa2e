check_PROGRAMS += tests/profile/parts tests/profile/recording
TESTS += tests/profile/parts tests/profile/recording.sh
EXTRA_DIST += tests/profile/command.sh tests/profile/common.sh tests/profile/names.sh \
	tests/profile/pprof.sh tests/profile/processes.sh tests/profile/recording.sh \
	tests/profile/host.c tests/profile/planted.c tests/profile/plugin.cpp

tests_profile_parts_SOURCES = tests/profile/map.c tests/profile/report.c tests/profile/sampler.c \
	tests/profile/table.c
tests_profile_parts_CFLAGS = $(test_cflags)
tests_profile_parts_LDADD = tests/support/libsupport.la libcore.la $(CRITERION_LIBS)

# On the bare runner, whose children show that a fork hands the profile on.
tests_profile_recording_SOURCES = tests/profile/recording.c lib/profile/table.c
tests_profile_recording_CFLAGS = $(bare_cflags) $(test_cflags) -funwind-tables
tests_profile_recording_LDADD = $(with_libsnug) tests/support/libbare.la
if ON_GLIBC
tests_profile_recording_LDFLAGS = -Wc,-static-libgcc -Wl,-u,_Unwind_Backtrace
endif

if BUILD_PROFILE_COMMAND
TESTS += tests/profile/command.sh tests/profile/processes.sh
if HAVE_CXX
TESTS += tests/profile/names.sh
endif
if HAVE_GO
TESTS += tests/profile/pprof.sh
endif
endif
