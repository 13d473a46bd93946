/* A host that lets Lua scripts drive timed C functions:
 *
 *     phase(name, f, ...)    calls f(...) under a timer of that name
 *     assemble(words)        packs a list of 16-bit integers into a string, or raises an error */
#ifndef HOST_H
#define HOST_H

#include <lua.h>
#include <stdbool.h>

/* With `unwind`, pcall, xpcall and coroutine.resume close the scopes that an error flew through.
 * Null if memory runs out. */
lua_State *new_host(bool unwind);

/* The script is one kernel. Prints its table, and its error if it has one. */
bool run_script(lua_State *lua, const char *path, bool unwind);

#endif
