malloc_sources = \
	lib/malloc/atfork.c \
	lib/malloc/cxx_runtime.c lib/malloc/cxx_runtime.h \
	lib/malloc/libc.h \
	lib/malloc/malloc.c \
	lib/malloc/new.c
