EXTRA_DIST += bench/layout/uapi
