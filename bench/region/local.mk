if REGION_BENCH
if BUILD_COMMAND
check_PROGRAMS += bench/region/arena bench/region/pool bench/region/zone
endif
endif

region_bench_libraries = libsnug.la cli/measure/libmeasure.la

bench_region_arena_SOURCES = bench/region/arena.cpp bench/region/compare.hpp
bench_region_arena_CPPFLAGS = $(measure_cppflags) $(APR_CFLAGS)
bench_region_arena_LDADD = $(region_bench_libraries) $(APR_LIBS)

bench_region_pool_SOURCES = bench/region/pool.cpp bench/region/compare.hpp
bench_region_pool_CPPFLAGS = $(measure_cppflags) -DBUILD_DIRECTORY='"$(abs_top_builddir)"'
bench_region_pool_LDADD = $(region_bench_libraries)

bench_region_zone_SOURCES = bench/region/zone.cpp bench/region/compare.hpp
bench_region_zone_CPPFLAGS = $(measure_cppflags)
bench_region_zone_LDADD = $(region_bench_libraries) -ldl
