# These measure or fork the whole process, so Criterion's threads and libraries must stay out.
system_cflags = $(bare_cflags) $(test_cflags)
system_ldadd = tests/support/libbare.la

system_tests = tests/system/load tests/system/faults
if ON_GLIBC
system_tests += tests/system/sandbox
if ON_X86
system_tests += tests/system/preemption
endif
endif
if HAVE_SHARED
system_tests += tests/system/loading
TESTS += tests/system/symbols.sh
if HAVE_STATIC
TESTS += tests/system/forks.sh
if HAVE_CXX
TESTS += tests/system/preload.sh
endif
endif
endif
check_PROGRAMS += $(system_tests) tests/system/api-on-kernel
TESTS += $(system_tests) tests/system/kernels.sh

# one_file.sh, outside.sh, package.sh and programs.sh need more than a build does; only tools/test
# runs them.
EXTRA_DIST += \
	tests/system/consumer tests/system/fuzz.sh tests/system/clients tests/system/kernels.sh \
	tests/system/forks.sh tests/system/one_file.sh \
	tests/system/outside.sh tests/system/overrides.txt tests/system/package.sh \
	tests/system/preload.sh tests/system/programs.sh tests/system/symbols.sh

tests_system_load_SOURCES = \
	tests/system/address_space.c tests/system/footprint.c tests/system/latency.c \
	tests/system/retention.c tests/system/thread_cost.c
tests_system_load_CFLAGS = $(system_cflags)
tests_system_load_LDADD = $(system_ldadd) $(with_libsnug_malloc)
tests_system_load_LDFLAGS = $(kernel_ldflags)

tests_system_faults_SOURCES = tests/system/faults.c
tests_system_faults_CFLAGS = $(system_cflags)
tests_system_faults_LDADD = $(system_ldadd) $(with_libsnug)
tests_system_faults_LDFLAGS = $(kernel_ldflags)

tests_system_sandbox_SOURCES = tests/system/sandbox.c
tests_system_sandbox_CFLAGS = $(system_cflags)
tests_system_sandbox_LDADD = $(system_ldadd) $(with_libsnug_malloc)

tests_system_preemption_SOURCES = tests/system/preemption.c
tests_system_preemption_CFLAGS = $(system_cflags)
tests_system_preemption_LDADD = $(system_ldadd) $(with_libsnug)

tests_system_api_on_kernel_SOURCES = tests/heap/blocks.c tests/heap/limits.c tests/heap/misuse.c \
	tests/heap/packing.c tests/heap/sequences.c tests/heap/sizes.c
tests_system_api_on_kernel_CFLAGS = $(system_cflags)
tests_system_api_on_kernel_LDADD = $(system_ldadd) $(with_libsnug)
tests_system_api_on_kernel_LDFLAGS = $(kernel_ldflags)

tests_system_loading_SOURCES = tests/system/loading.c
tests_system_loading_CFLAGS = $(system_cflags)
tests_system_loading_LDADD = $(system_ldadd) tests/support/libsupport.la -ldl

if FUZZER
check_PROGRAMS += tests/system/fuzzer
TESTS += tests/system/fuzz.sh
endif

# Compiles the library's sources again, with coverage counters.
tests_system_fuzzer_SOURCES = $(core_sources) \
	tests/support/model.c tests/support/support.c \
	tests/system/fuzz/arena.c tests/system/fuzz/fuzz.h tests/system/fuzz/main.c \
	tests/system/fuzz/pool.c tests/region/zone_model.c
tests_system_fuzzer_CFLAGS = $(test_cflags) -fsanitize=fuzzer
