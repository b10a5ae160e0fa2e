malloc_sources =
