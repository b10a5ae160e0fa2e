include bench/region/local.mk

check_PROGRAMS += tests/region/api
TESTS += tests/region/api tests/region/examples.sh

tests_region_api_SOURCES = \
	tests/region/arena.c tests/region/arena_cleanup.c tests/region/arena_growth.c \
	tests/region/pool.c tests/region/pool_trim.c tests/region/region.h \
	tests/region/zone.c tests/region/zone_model.c tests/region/zone_model.h
tests_region_api_CFLAGS = $(test_cflags)
tests_region_api_LDADD = tests/support/libsupport.la libsnug.la $(CRITERION_LIBS)

if HAVE_CXX
check_PROGRAMS += tests/region/adaptors
TESTS += tests/region/adaptors

tests_region_adaptors_SOURCES = tests/region/adaptors.cpp
tests_region_adaptors_CXXFLAGS = $(test_cxxflags)
tests_region_adaptors_LDADD = libsnug.la $(CRITERION_LIBS)
endif

if CHECKER_TESTS
TESTS += tests/region/checkers.sh
endif

if REGION_BENCH
TESTS += tests/region/lua.sh
endif

if FIRMWARE_TESTS
TESTS += tests/region/firmware.sh
endif

EXTRA_DIST += \
	tests/region/beside_malloc.c tests/region/checkers.sh tests/region/examples.sh \
	tests/region/firmware tests/region/firmware.sh tests/region/forks.c tests/region/lua.sh \
	tests/region/mistakes.c
