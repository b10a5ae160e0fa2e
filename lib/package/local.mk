pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = lib/package/snug.pc lib/package/snug-malloc.pc

cmakedir = $(libdir)/cmake/snug
cmake_DATA = lib/package/snug-config.cmake lib/package/snug-config-version.cmake

dist_man_MANS += man/libsnug-malloc.3 man/snug_align.3 man/snug_heap.3

EXTRA_DIST += lib/package/man-aliases lib/package/prefix-internals

man_aliases = (cd $(srcdir) && $(SHELL) lib/package/man-aliases $(dist_man_MANS))

install-data-hook:
	$(man_aliases) | while read -r page alias; do \
		ln -sf "$$page" "$(DESTDIR)$(man3dir)/$$alias" || exit; \
	done

uninstall-hook:
	$(man_aliases) | while read -r page alias; do rm -f "$(DESTDIR)$(man3dir)/$$alias"; done

if HAVE_STATIC
install-exec-hook:
	for archive in libsnug.a libsnug-malloc.a; do \
		$(SHELL) $(srcdir)/lib/package/prefix-internals '$(READELF)' '$(OBJCOPY)' \
			"$(DESTDIR)$(libdir)/$$archive" || exit; \
	done
endif
