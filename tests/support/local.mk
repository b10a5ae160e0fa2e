bare_cflags = -I$(srcdir)/tests/support/bare

# Not check_LTLIBRARIES: CRITERION_LIBS may name it, and automake sees no dependency there.
noinst_LTLIBRARIES += tests/support/libbare.la
tests_support_libbare_la_SOURCES = \
	tests/support/bare/criterion/criterion.h tests/support/bare/runner.c

check_LTLIBRARIES += tests/support/libsupport.la
tests_support_libsupport_la_SOURCES = \
	tests/support/chain.c tests/support/chain.h \
	tests/support/kernel.c tests/support/kernel.h \
	tests/support/model.c tests/support/model.h \
	tests/support/support.c tests/support/support.h \
	tests/support/usage.c tests/support/usage.h
tests_support_libsupport_la_CFLAGS = $(test_cflags)

# -rpath makes libtool build a shared library although it is never installed.
check_library_ldflags = -rpath $(abs_builddir) -avoid-version

check_LTLIBRARIES += tests/support/libno-mremap.la
tests_support_libno_mremap_la_SOURCES = tests/support/no_mremap.c
tests_support_libno_mremap_la_LDFLAGS = $(check_library_ldflags)

# Links the static library over tests/support/kernel.c.
kernel_ldflags = -static \
	-Wl,--wrap=mmap,--wrap=munmap,--wrap=mremap,--wrap=madvise,--wrap=sysconf

EXTRA_DIST += tests/support/tap.sh
