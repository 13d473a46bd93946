/* A Lua error is a longjmp, so the scopes between it and the pcall that catches it never end.
 *
 * Left alone, they run on until a scope around them ends, which closes them and counts an
 * `abandoned` fault for each: no tick is lost, but some go to the wrong timer. markTimers before
 * the pcall and unwindTimers after it close them on time. */
#include "timers.h"

#include "host.h"

#include <lauxlib.h>
#include <lualib.h>

/* ---- The timed functions ---- */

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

/* ---- Catching errors ----
 *
 * In a coroutine, pcall sets no jump of its own: an error or a yield destroys our frame with its
 * mark, and the call ends in a continuation. So each coroutine has a mark in a table too. It is
 * taken again after a yield, when the running scopes are those of whoever resumed it. */

#define ORIGINAL lua_upvalueindex(1)
#define MARKS lua_upvalueindex(2)

static int keep_mark(lua_State *lua, int status, lua_KContext context) {
    (void)status, (void)context;
    luaL_checkstack(lua, 2, NULL);
    lua_pushthread(lua);
    lua_pushinteger(lua, (lua_Integer)markTimers());
    lua_rawset(lua, MARKS);
    return lua_gettop(lua);
}

static int unwind_to_kept_mark(lua_State *lua, int status, lua_KContext context) {
    (void)status, (void)context;
    luaL_checkstack(lua, 1, NULL);
    lua_pushthread(lua);
    lua_rawget(lua, MARKS);
    unwindTimers((tks_mark)lua_tointeger(lua, -1));
    lua_pop(lua, 1);
    return lua_gettop(lua);
}

static int catch_and_unwind(lua_State *lua) {
    tks_mark mark = markTimers();
    if (lua_isyieldable(lua))
        keep_mark(lua, LUA_OK, 0);
    lua_pushvalue(lua, ORIGINAL);
    lua_insert(lua, 1);
    lua_callk(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0, unwind_to_kept_mark);
    unwindTimers(mark);
    return lua_gettop(lua);
}

static int yield_and_mark(lua_State *lua) {
    return lua_yieldk(lua, lua_gettop(lua), 0, keep_mark);
}

/* The table of marks is on top of the stack. */
static void replace(lua_State *lua, const char *library, const char *name, lua_CFunction ours) {
    lua_getglobal(lua, library);
    lua_getfield(lua, -1, name);
    lua_pushvalue(lua, -3);
    lua_pushcclosure(lua, ours, 2);
    lua_setfield(lua, -2, name);
    lua_pop(lua, 1);
}

static void replace_catchers(lua_State *lua) {
    lua_newtable(lua); /* weak, so that it keeps no coroutine alive */
    lua_newtable(lua);
    lua_pushliteral(lua, "k");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    replace(lua, LUA_GNAME, "pcall", catch_and_unwind);
    replace(lua, LUA_GNAME, "xpcall", catch_and_unwind);
    replace(lua, LUA_COLIBNAME, "resume", catch_and_unwind);
    replace(lua, LUA_COLIBNAME, "yield", yield_and_mark);
    lua_pop(lua, 1);
}

/* ---- Running scripts ---- */

lua_State *new_host(bool unwind) {
    lua_State *lua = luaL_newstate();
    if (!lua)
        return NULL;
    luaL_openlibs(lua);
    lua_register(lua, "phase", phase);
    lua_register(lua, "assemble", assemble);
    if (unwind)
        replace_catchers(lua);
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
        fprintf(stderr, "%s failed:\n%s\n", path,
                lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "its error is not a string");
        lua_pop(lua, 1);
    }
    fflush(stdout);
    dumpAllTimers(path, true);
    return ok;
}
