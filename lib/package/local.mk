pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = lib/package/snug.pc lib/package/snug-malloc.pc

cmakedir = $(libdir)/cmake/snug
cmake_DATA = lib/package/snug-config.cmake lib/package/snug-config-version.cmake

EXTRA_DIST += lib/package/prefix-internals

if HAVE_STATIC
install-exec-hook:
	for archive in libsnug.a libsnug-malloc.a; do \
		$(SHELL) $(srcdir)/lib/package/prefix-internals '$(READELF)' '$(OBJCOPY)' \
			"$(DESTDIR)$(libdir)/$$archive" || exit; \
	done
endif
