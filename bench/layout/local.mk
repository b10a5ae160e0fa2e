EXTRA_DIST += bench/layout/uapi

check_PROGRAMS += bench/layout/engine
bench_layout_engine_SOURCES = bench/layout/engine.c tests/layout/sampler.c
bench_layout_engine_CFLAGS = $(test_cflags)
bench_layout_engine_LDADD = libsnug.la tests/support/libsupport.la
