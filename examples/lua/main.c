/* Runs each script in the host of host.c. */
#include "host.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    bool unwind = argc < 2 || strcmp(argv[1], "--no-unwind") != 0;
    char **path = argv + (unwind ? 1 : 2);
    if (!*path || **path == '-') {
        fputs("usage: lua-host [--no-unwind] SCRIPT...\n", stderr);
        return 2;
    }
    lua_State *lua = new_host(unwind);
    if (!lua) {
        fputs("lua-host: out of memory\n", stderr);
        return 1;
    }
    bool ok = true;
    for (; *path; path++)
        ok &= run_script(lua, *path, unwind);
    lua_close(lua);
    return !ok;
}
