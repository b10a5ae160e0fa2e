pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = packaging/snug.pc packaging/snug-malloc.pc

cmakedir = $(libdir)/cmake/snug
cmake_DATA = packaging/snug-config.cmake packaging/snug-config-version.cmake

dist_man_MANS += man/libsnug-malloc.3 man/snug_align.3 man/snug_heap.3

EXTRA_DIST += CMakeLists.txt packaging/amalgamate.pl packaging/interposable.list packaging/keep.c \
	packaging/man-aliases packaging/prefix-internals packaging/unconfigured

# The tarball ships it, so only a clone needs Perl.
EXTRA_DIST += snug.c
MAINTAINERCLEANFILES = snug.c

snug.c: packaging/amalgamate.pl $(core_sources) $(malloc_sources) $(pkginclude_HEADERS)
	$(AM_V_GEN)perl $(srcdir)/packaging/amalgamate.pl $(srcdir) $(core_sources) \
		--malloc $(malloc_sources) >$@.new && mv $@.new $@

keepexecdir = $(libdir)
keepexec_DATA = libsnug-keep.a
CLEANFILES += libsnug-keep.a

libsnug-keep.a: packaging/keep.c
	$(AM_V_CC)$(COMPILE) -fPIC -fno-builtin -fno-lto -c -o $@ $(srcdir)/packaging/keep.c

man_aliases = (cd $(srcdir) && $(SHELL) packaging/man-aliases $(dist_man_MANS))

install-data-hook:
	$(man_aliases) | while read -r page alias; do \
		ln -sf "$$page" "$(DESTDIR)$(man3dir)/$$alias" || exit; \
	done

uninstall-hook:
	$(man_aliases) | while read -r page alias; do rm -f "$(DESTDIR)$(man3dir)/$$alias"; done

if HAVE_STATIC
install-exec-hook:
	for archive in libsnug.a libsnug-malloc.a; do \
		$(SHELL) $(srcdir)/packaging/prefix-internals '$(READELF)' '$(OBJCOPY)' \
			"$(DESTDIR)$(libdir)/$$archive" || exit; \
	done
endif
