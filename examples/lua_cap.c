/* Runs a Lua script that may take no more than so many KiB:
 *
 *   lua_cap KIB SCRIPT
 *
 * At the cap Lua collects its garbage and tries again, and then raises "not enough memory", which
 * the script may catch. */
#include <lauxlib.h>
#include <lualib.h>
#include <snug/zone.h>
#include <stdio.h>
#include <stdlib.h>

/* Lua's contract is realloc's, with size 0 to free. A zone never fails to shrink a block. */
static void *allocate(void *zone, void *block, [[maybe_unused]] size_t old_size, size_t size)
{
    return block || size > 0 ? snug_zone_realloc(zone, block, size) : nullptr;
}

/* Called in protected mode, since even opening the libraries can meet the cap. */
static int run_script(lua_State *lua)
{
    luaL_openlibs(lua);
    return luaL_dofile(lua, lua_touserdata(lua, 1)) ? lua_error(lua) : 0;
}

int main(int argc, char **argv)
{
    char *end = nullptr;
    unsigned long kib = argc == 3 ? strtoul(argv[1], &end, 10) : 0;
    if (kib == 0 || kib > SIZE_MAX / 1024 || *end) {
        fputs("usage: lua_cap KIB SCRIPT\n", stderr);
        return EXIT_FAILURE;
    }

    snug_zone *zone = snug_zone_create(kib * 1024);
    lua_State *lua = zone ? lua_newstate(allocate, zone) : nullptr;
    int status = LUA_ERRMEM;
    if (lua) {
        lua_pushcfunction(lua, run_script);
        lua_pushlightuserdata(lua, argv[2]);
        status = lua_pcall(lua, 1, 0, 0);
    }
    if (status == LUA_OK) {
        snug_zone_stats stats;
        lua_gc(lua, LUA_GCCOLLECT);
        snug_zone_get_stats(zone, &stats, sizeof stats);
        printf("%zu KiB live, %zu KiB held\n", stats.live_bytes / 1024, stats.held_bytes / 1024);
    } else if (lua && lua_type(lua, -1) != LUA_TSTRING) {
        fputs("lua_cap: the script raised an error that is not a string\n", stderr);
    } else {
        fprintf(stderr, "lua_cap: %s\n", lua ? lua_tostring(lua, -1) : "not enough memory");
    }
    if (lua)
        lua_close(lua); /* for its finalisers: the zone would free the memory without it */
    snug_zone_destroy(zone);
    return status == LUA_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
