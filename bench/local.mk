# `make check` builds the suite too, so that it cannot rot. docs/benchmarks.md describes it.
bench_cppflags = $(measure_cppflags) -I$(srcdir)/bench

if CAN_PROBE
check_PROGRAMS += bench/random
if HAVE_CXX
check_PROGRAMS += bench/workload bench/workload-static bench/brief
if BUILD_COMMAND
check_PROGRAMS += bench/runner/snug-bench
if HAVE_EIGEN
check_PROGRAMS += bench/poses
bench_poses = bench/poses$(EXEEXT)
endif
endif
endif
endif

bench_workload_SOURCES = $(quantity_sources) \
	bench/workloads/access.c bench/workloads/burst.c bench/workloads/catalog.c \
	bench/workloads/columns.c bench/workloads/fresh.c \
	bench/workloads/entry.c bench/workloads/entry.h bench/workloads/growth.c \
	bench/workloads/handoff.c bench/workloads/harness.c bench/workloads/harness.h \
	bench/workloads/liveset.c bench/workloads/liveset.h bench/workloads/main.c \
	bench/workloads/entry_cxx.cpp bench/workloads/replacement.c bench/workloads/startup.c \
	bench/workloads/scratch.h bench/workloads/thread.h bench/workloads/workload.h
bench_workload_CPPFLAGS = $(bench_cppflags)
# Rows of the catalog leave most members zero. Where a short loop falls can change its speed by half.
bench_workload_CFLAGS = $(probe_cflags) -falign-loops=64 -Wno-missing-field-initializers
bench_workload_CXXFLAGS = $(AM_CXXFLAGS) -fPIE -fno-builtin -falign-loops=64 -fsized-deallocation
bench_workload_LDFLAGS = -pie

bench_workload_static_SOURCES = $(bench_workload_SOURCES)
bench_workload_static_CPPFLAGS = $(bench_cppflags) -DSNUG_INLINE
bench_workload_static_CFLAGS = $(bench_workload_CFLAGS)
bench_workload_static_CXXFLAGS = $(bench_workload_CXXFLAGS)
bench_workload_static_LDFLAGS = -pie -static
bench_workload_static_LDADD = libsnug-malloc.la

plan_sources = bench/workloads/random/plan.c bench/workloads/random/plan.h
bench_random_SOURCES = $(quantity_sources) $(plan_sources) bench/workloads/random/block.h \
	bench/workloads/random/crew.c bench/workloads/random/crew.h bench/workloads/random/main.c
bench_random_CPPFLAGS = $(bench_cppflags)
bench_random_CFLAGS = $(probe_cflags)
bench_random_LDFLAGS = -pie
bench_random_LDADD = -lm

bench_poses_SOURCES = bench/programs/poses.cpp
bench_poses_CPPFLAGS = $(EIGEN_CFLAGS)

bench_brief_SOURCES = bench/workloads/brief.c
bench_brief_CFLAGS = $(AM_CFLAGS) -fno-builtin

bench_runner_snug_bench_SOURCES = $(plan_sources) \
	bench/runner/document.c bench/runner/document.h \
	bench/runner/machine.c bench/runner/machine.h \
	bench/runner/main.c \
	bench/runner/page.c bench/runner/page.h \
	bench/runner/plots.c bench/runner/plots.h \
	bench/runner/rows.c bench/runner/rows.h \
	bench/runner/score.c bench/runner/score.h \
	bench/runner/scoreboard.c bench/runner/scoreboard.h \
	bench/runner/standings.c bench/runner/standings.h \
	bench/runner/suite.c bench/runner/suite.h \
	bench/runner/tables.c bench/runner/tables.h
bench_runner_snug_bench_CPPFLAGS = $(bench_cppflags) \
	-DPROGRAM_INPUTS='"$(abs_srcdir)/bench/programs"'
# Rows of the tables leave their last members zero.
bench_runner_snug_bench_CFLAGS = $(AM_CFLAGS) -Wno-missing-field-initializers
bench_runner_snug_bench_LDADD = cli/measure/libmeasure.la

EXTRA_DIST += bench/side-by-side bench/programs

bench-workloads: libsnug-malloc.la cli/measure/malloc-owner.la cli/measure/snug-probe$(EXEEXT) \
	bench/workload$(EXEEXT) bench/workload-static$(EXEEXT) bench/brief$(EXEEXT) \
	bench/random$(EXEEXT)

if BUILD_COMMAND
bench-programs: bench-workloads bench/runner/snug-bench$(EXEEXT) $(bench_poses)
else
bench-programs:
	@echo 'The benchmark runner was left out with the snug command: see configure.' >&2; exit 1
endif

# A second build inside this one, and Debian's jemalloc for it.
bench-programs-32: bench-programs
	$(srcdir)/tools/setup --unpack bench/i386/peers libjemalloc2:i386
	cd bench/i386 && { test -f Makefile || $(abs_srcdir)/configure --quiet --disable-command \
		CC='$(CC_32)' CXX='$(CXX_32)' CFLAGS='$(CFLAGS)' CXXFLAGS='$(CXXFLAGS)'; }
	$(MAKE) -C bench/i386 bench-workloads

bench_native = bench/runner/snug-bench --output bench/results $(BENCH_FLAGS)
bench_32 = bench/runner/snug-bench --output bench/results-32 --build bench/i386 --peers glibc \
	--vs bench/i386/peers/usr/lib/i386-linux-gnu/libjemalloc.so.2 $(BENCH_32_FLAGS)
BENCH_32_FLAGS = --repeats 3 aligned plain

bench: bench-programs
	$(bench_native)

bench-quick: bench-programs
	bench/runner/snug-bench --quick $(BENCH_FLAGS)

bench-32: bench-programs-32
	$(bench_32)

# One recipe, so that make -j neither builds during a timing nor runs two at once.
bench-all: bench-programs-32
	$(bench_native)
	$(bench_32)

clean-local: bench-clean
bench-clean:
	rm -rf bench/i386 bench/results bench/results-32

.PHONY: bench bench-quick bench-32 bench-all bench-clean bench-workloads bench-programs \
	bench-programs-32
