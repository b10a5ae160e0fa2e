pkginclude_HEADERS += include/snug/align.h include/snug/api.h include/snug/heap.h
