/* A Lua error is a longjmp, so the scopes between it and the pcall that catches it never end.
 *
 * Left alone, they run on until a scope around them ends, which closes them and counts an
 * `abandoned` fault for each: no tick is lost, but some go to the wrong timer. markTimers before
 * the pcall and unwindTimers after it close them on time. */
#include "timers.h"

#include "host.h"

#include <lauxlib.h>
#include <lualib.h>

static int phase(lua_State *lua) {
    TIME_SCOPE_ID(createNewTimer(luaL_checkstring(lua, 1)));
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_call(lua, lua_gettop(lua) - 2, LUA_MULTRET);
    return lua_gettop(lua) - 1;
}

static int assemble(lua_State *lua) {
    TIME_SCOPE(ASSEMBLE);
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_Buffer code;
    luaL_buffinit(lua, &code);
    for (lua_Integer i = 1; lua_geti(lua, 1, i) != LUA_TNIL; i++) {
        int is_integer;
        lua_Integer word = lua_tointegerx(lua, -1, &is_integer);
        lua_pop(lua, 1);
        if (!is_integer || word < 0 || word > 0xFFFF)
            return luaL_error(lua, "word %I is not a 16-bit integer", i);
        luaL_addchar(&code, (char)(word >> 8));
        luaL_addchar(&code, (char)word);
        ADD_COUNTER(WORDS, 1);
    }
    lua_pop(lua, 1);
    luaL_pushresult(&code);
    return 1;
}

static int return_all(lua_State *lua, int status, lua_KContext context) {
    (void)status, (void)context;
    return lua_gettop(lua);
}

/* Stands in for one of Lua's functions that catch errors. After a yield the call goes on in
 * return_all and does not unwind, since the scopes begun since the mark are then the resumer's. */
static int catch_and_unwind(lua_State *lua) {
    tks_mark mark = markTimers();
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_callk(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0, return_all);
    unwindTimers(mark);
    return lua_gettop(lua);
}

static void wrap_catcher(lua_State *lua, const char *library, const char *name) {
    lua_getglobal(lua, library);
    lua_getfield(lua, -1, name);
    lua_pushcclosure(lua, catch_and_unwind, 1);
    lua_setfield(lua, -2, name);
    lua_pop(lua, 1);
}

lua_State *new_host(bool unwind) {
    lua_State *lua = luaL_newstate();
    if (!lua)
        return NULL;
    luaL_openlibs(lua);
    lua_register(lua, "phase", phase);
    lua_register(lua, "assemble", assemble);
    if (unwind) {
        wrap_catcher(lua, LUA_GNAME, "pcall");
        wrap_catcher(lua, LUA_GNAME, "xpcall");
        wrap_catcher(lua, LUA_COLIBNAME, "resume");
    }
    return lua;
}

static bool load_and_run(lua_State *lua, const char *path, bool unwind) {
    TIME_SCOPE(LOAD);
    if (luaL_loadfilex(lua, path, "t") != LUA_OK)
        return false;

    TIME_NEXT(RUN);
    tks_mark mark = markTimers();
    int status = lua_pcall(lua, 0, 0, 0);
    if (unwind)
        unwindTimers(mark);
    return status == LUA_OK;
}

bool run_script(lua_State *lua, const char *path, bool unwind) {
    bool ok = load_and_run(lua, path, unwind);
    if (!ok) {
        fprintf(stderr, "%s\n",
                lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "the script failed");
        lua_pop(lua, 1);
    }
    fflush(stdout);
    dumpAllTimers(path, true);
    return ok;
}
