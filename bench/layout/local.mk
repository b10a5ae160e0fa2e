EXTRA_DIST += bench/layout/project bench/layout/scaling bench/layout/uapi

sampler_sources = bench/layout/sampler.c bench/layout/sampler.h
sampler_cflags = $(test_cflags) -I$(srcdir)/bench -I$(srcdir)/cli

check_PROGRAMS += bench/layout/engine
bench_layout_engine_SOURCES = bench/layout/engine.c $(sampler_sources)
bench_layout_engine_CFLAGS = $(sampler_cflags)
bench_layout_engine_LDADD = libsnug.la
