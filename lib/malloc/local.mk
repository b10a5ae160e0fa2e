# The C library's functions.
malloc_sources = \
	lib/malloc/binding.h \
	lib/malloc/derived.c \
	lib/malloc/libc.h \
	lib/malloc/malloc.c \
	lib/malloc/shortcut.c lib/malloc/shortcut.h

# What only libsnug-malloc adds to them: C++'s operators, and the stand-ins that fork needs.
override_sources = \
	lib/malloc/cxx_runtime.c lib/malloc/cxx_runtime.h \
	lib/malloc/fork_order.c \
	lib/malloc/loaded.c lib/malloc/loaded.h \
	lib/malloc/new.c
