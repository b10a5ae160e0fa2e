# The C library's functions, and the stand-ins that fork needs beside them.
malloc_sources = \
	lib/malloc/binding.h \
	lib/malloc/derived.c \
	lib/malloc/fork_order.c \
	lib/malloc/libc.h \
	lib/malloc/loaded.c lib/malloc/loaded.h \
	lib/malloc/malloc.c \
	lib/malloc/shortcut.c lib/malloc/shortcut.h

# C++'s operators, which snug.c leaves out.
operator_sources = \
	lib/malloc/cxx_runtime.c lib/malloc/cxx_runtime.h \
	lib/malloc/new.c
