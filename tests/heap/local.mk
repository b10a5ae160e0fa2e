heap_tests = \
	tests/heap/api tests/heap/lifetime tests/heap/malloc tests/heap/misuse tests/heap/packing
if HAVE_CXX
heap_tests += tests/heap/new
endif
if ON_GLIBC
heap_tests += tests/heap/fibers
endif
check_PROGRAMS += $(heap_tests) tests/heap/print-settings
TESTS += $(heap_tests) tests/heap/environment.sh
EXTRA_DIST += tests/heap/environment.sh

with_libsnug = tests/support/libsupport.la libsnug.la
with_libsnug_malloc = tests/support/libsupport.la libsnug-malloc.la

tests_heap_api_SOURCES = tests/heap/align.c tests/heap/blocks.c tests/heap/limits.c \
	tests/heap/sequences.c tests/heap/sizes.c tests/heap/threads.c
tests_heap_api_CFLAGS = $(test_cflags)
tests_heap_api_LDADD = $(with_libsnug) $(CRITERION_LIBS)

tests_heap_misuse_SOURCES = tests/heap/misuse.c
tests_heap_misuse_CFLAGS = $(test_cflags)
tests_heap_misuse_LDADD = $(with_libsnug) $(CRITERION_LIBS)

tests_heap_packing_SOURCES = tests/heap/packing.c
tests_heap_packing_CFLAGS = $(test_cflags)
tests_heap_packing_LDADD = $(with_libsnug) $(CRITERION_LIBS)

tests_heap_fibers_SOURCES = tests/heap/fibers.c
tests_heap_fibers_CFLAGS = $(test_cflags)
tests_heap_fibers_LDADD = $(with_libsnug) $(CRITERION_LIBS)
tests_heap_fibers_LDFLAGS = -static

tests_heap_malloc_SOURCES = tests/heap/family.c tests/heap/forks.c
tests_heap_malloc_CFLAGS = $(test_cflags)
tests_heap_malloc_LDADD = $(with_libsnug_malloc) tests/heap/libcareful.la $(CRITERION_LIBS)

check_LTLIBRARIES += tests/heap/libcareful.la
tests_heap_libcareful_la_SOURCES = tests/heap/careful_library.c tests/heap/careful_library.h
tests_heap_libcareful_la_CFLAGS = $(test_cflags)
tests_heap_libcareful_la_LDFLAGS = $(check_library_ldflags)

tests_heap_lifetime_SOURCES = tests/heap/lifetime.c
tests_heap_lifetime_CFLAGS = $(test_cflags)
tests_heap_lifetime_LDADD = $(with_libsnug_malloc) $(CRITERION_LIBS)

tests_heap_new_SOURCES = tests/heap/new.cpp
tests_heap_new_CXXFLAGS = $(test_cxxflags) -fsized-deallocation
tests_heap_new_LDADD = libsnug-malloc.la $(CRITERION_LIBS)

# Static, because a set-uid program would not find a library in the build tree.
tests_heap_print_settings_SOURCES = tests/heap/print_settings.c
tests_heap_print_settings_CFLAGS = $(test_cflags)
tests_heap_print_settings_LDADD = $(with_libsnug_malloc)
tests_heap_print_settings_LDFLAGS = -static
