pkginclude_HEADERS += include/snug/version.h
dist_man_MANS += man/snug_version.3
core_sources += lib/version.c

# Both libraries hold the whole core, so that each needs only libc.
# -fPIC: a static library may be linked into a shared object.
# The -Wno: clang has no -fno-plt for 32-bit ARM.
library_cflags = $(AM_CFLAGS) -fvisibility=hidden -fno-builtin-malloc -fno-plt -funwind-tables \
	-falign-functions=64 -fPIC -Wno-unused-command-line-argument
# nodelete: a thread that exits after dlclose still runs the heap's key destructor.
# static-libgcc: on 32-bit ARM, division and unwind tables would otherwise need libgcc_s.
# wrap: lib/profile/unwinder_link.c gives the reason.
library_ldflags = -version-info 0:0:0 -no-undefined -Wl,-z,nodelete -Wc,-static-libgcc \
	-Wl,--wrap=dl_iterate_phdr,--wrap=_Unwind_Find_FDE \
	-Wl,--whole-archive,.libs/libunwinder.a,--no-whole-archive \
	-Wl,--version-script=packaging/libsnug.map \
	-Wl,--dynamic-list=$(srcdir)/packaging/interposable.list
library_link_files = libunwinder.la packaging/libsnug.map packaging/interposable.list

noinst_LTLIBRARIES += libcore.la libunwinder.la
libunwinder_la_SOURCES = $(unwinder_sources)
libunwinder_la_CFLAGS = $(library_cflags)
libcore_la_SOURCES = $(core_sources)
libcore_la_CFLAGS = $(library_cflags)
if HAVE_SHARED
# The static libraries take the same position-independent objects, so libtool need make no others.
libcore_la_LIBTOOLFLAGS = --tag=disable-static
endif

lib_LTLIBRARIES = libsnug.la libsnug-malloc.la

libsnug_la_SOURCES =
libsnug_la_LIBADD = libcore.la
libsnug_la_LDFLAGS = $(library_ldflags)
EXTRA_libsnug_la_DEPENDENCIES = $(library_link_files)

libsnug_malloc_la_SOURCES = $(malloc_sources) $(operator_sources)
libsnug_malloc_la_CFLAGS = $(library_cflags)
libsnug_malloc_la_LIBADD = libcore.la
libsnug_malloc_la_LDFLAGS = $(library_ldflags)
EXTRA_libsnug_malloc_la_DEPENDENCIES = $(library_link_files)

# Machine code, whatever CFLAGS say. Installing renames the archives' internal symbols, and cannot
# rename them in a compiler's intermediate code, which only that compiler could link anyway.
$(libcore_la_OBJECTS) $(libunwinder_la_OBJECTS) $(libsnug_malloc_la_OBJECTS): \
	override CFLAGS += -fno-lto
