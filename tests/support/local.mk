bare_cflags = -I$(srcdir)/tests/support/bare

# Not check_LTLIBRARIES: CRITERION_LIBS may name it, and automake sees no dependency there.
noinst_LTLIBRARIES += tests/support/libbare.la
tests_support_libbare_la_SOURCES = \
	tests/support/bare/criterion/criterion.h tests/support/bare/runner.c

check_LTLIBRARIES += tests/support/libsupport.la
tests_support_libsupport_la_SOURCES = tests/support/support.c tests/support/support.h
tests_support_libsupport_la_CFLAGS = $(test_cflags)
