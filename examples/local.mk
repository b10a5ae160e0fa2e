check_PROGRAMS += \
	examples/direct_io examples/firmware examples/growing_buffer examples/requests examples/simd

examples_direct_io_LDADD = libsnug.la
examples_firmware_LDADD = libsnug.la
examples_growing_buffer_LDADD = libsnug.la
examples_requests_LDADD = libsnug.la
examples_simd_LDADD = libsnug.la

if REGION_BENCH
check_PROGRAMS += examples/lua_cap
endif
examples_lua_cap_CPPFLAGS = $(AM_CPPFLAGS) $(LUA_CFLAGS)
examples_lua_cap_LDADD = libsnug.la $(LUA_LIBS)
