/* Stands in for configure's config.h in CMake's build and in snug.c. */
#if __has_include(<valgrind/memcheck.h>)
#define HAVE_VALGRIND_MEMCHECK_H 1
#endif
