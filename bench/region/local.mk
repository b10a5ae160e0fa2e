if REGION_BENCH
check_PROGRAMS += bench/region/arena bench/region/pool

bench_region_arena_SOURCES = bench/region/arena.cpp bench/region/table.hpp
bench_region_arena_CXXFLAGS = $(AM_CXXFLAGS) $(APR_CFLAGS)
bench_region_arena_LDADD = libsnug.la $(APR_LIBS)

bench_region_pool_SOURCES = bench/region/pool.cpp bench/region/table.hpp
bench_region_pool_LDADD = libsnug.la -ldl
endif
