check_PROGRAMS += tests/heap/api
TESTS += tests/heap/api

tests_heap_api_SOURCES = tests/heap/align.c
tests_heap_api_CFLAGS = $(test_cflags)
tests_heap_api_LDADD = libsnug.la $(CRITERION_LIBS)
