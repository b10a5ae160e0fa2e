ACLOCAL_AMFLAGS = -I m4

warnings = -Wall -Wextra -Wshadow -Wundef -Wformat=2 $(WERROR)
strict_warnings = -Wpedantic -Wconversion -Wcast-qual -Wvla -Wstrict-prototypes \
	-Wmissing-prototypes -Wwrite-strings

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include -I$(srcdir)/lib
AM_CFLAGS = -std=c23 -pthread $(warnings) $(strict_warnings)
AM_CXXFLAGS = -std=c++23 -pthread $(warnings)

# -fno-builtin keeps the compiler from removing or folding the calls under test.
test_flags = -pthread -fno-builtin -I$(srcdir)/tests $(warnings)
test_cflags = -std=gnu23 $(test_flags) $(CRITERION_CFLAGS)
test_cxxflags = -std=gnu++23 $(test_flags) $(CRITERION_CFLAGS)

# Test programs run under TEST_WRAPPER, an emulator or Valgrind; scripts apply it themselves.
TEST_EXTENSIONS = .sh
LOG_COMPILER = $(LIBTOOL) --mode=execute $(TEST_WRAPPER)
# The scripts hold UTF-8 text, whatever the user's locale.
AM_TESTS_ENVIRONMENT = export CC='$(CC)' CXX='$(CXX)' CC_32='$(CC_32)' \
	TEST_WRAPPER='$(TEST_WRAPPER)' LANG=C.UTF-8; unset LC_ALL LC_CTYPE;

# Each folder's local.mk adds to these.
core_sources =
bin_PROGRAMS =
pkglibexec_PROGRAMS =
noinst_PROGRAMS =
noinst_LTLIBRARIES =
check_PROGRAMS =
check_LTLIBRARIES =
dist_man_MANS =
TESTS =
CLEANFILES =
EXTRA_DIST = CHANGELOG.md README.md docs \
	tools/check-includes tools/configurations.sh tools/configure tools/fresh-machine tools/lint \
	tools/packages tools/setup tools/test

include_HEADERS = include/snug.h
pkginclude_HEADERS =

include lib/platform/local.mk
include lib/profile/local.mk
include lib/heap/local.mk
include lib/malloc/local.mk
include lib/region/local.mk
include lib/layout/local.mk
include lib/local.mk
include packaging/local.mk
include cli/snug/local.mk
include cli/profile/local.mk
include cli/layout/local.mk
include bench/local.mk
include examples/local.mk
include tests/support/local.mk
include tests/heap/local.mk
include tests/region/local.mk
include tests/layout/local.mk
include tests/command/local.mk
include tests/profile/local.mk
include tests/system/local.mk

# For tools/test: `make list LIST=TESTS`.
list:
	@printf '%s\n' $($(LIST))

.PHONY: list
