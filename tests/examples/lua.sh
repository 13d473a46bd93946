#!/bin/sh
# The Lua host as a command. lua_errors.c checks its figures.
# shellcheck source=tests/examples/tables.sh
. tests/examples/tables.sh

script=$ROOT/examples/lua/fallback.lua
host() { "$BUILD/examples/on/lua-host" "$@" >out 2>err; }

the_fallback_stands_beside_the_failed_attempt() {
    host "$script"
    has out '^80000 bytes$'
    row err 1 '  Short encoding'
    row err 1 '  Long encoding'
    lacks err '^Fault'
}

without_unwinding_the_table_shows_a_fault() {
    host --no-unwind "$script"
    has err '^Fault: 2 abandoned'
}

an_uncaught_error_spoils_no_later_script() {
    echo 'phase("Doomed", assemble, {"x"})' >bad.lua
    echo 'assemble({1, 2})' >good.lua
    TICKSLOT_LOG=log refuses host "$@" bad.lua missing.lua good.lua
    has err 'word 1 is not a 16-bit integer'
    has err 'cannot open missing.lua'
    same "$(kernels err)" "$(lines bad.lua missing.lua good.lua)"
    grep '"kernel":"good.lua"' log >good
    has good '"WORDS":2'
    lacks good 'Doomed|abandoned'
}

a_release_build_gives_the_same_results() {
    host "$script"
    prints_exactly "$(cat out)" "$BUILD/examples/off/lua-host" "$script"
    has_no_tickslot "$BUILD/examples/off/lua-host"
}

check the_fallback_stands_beside_the_failed_attempt
check without_unwinding_the_table_shows_a_fault
check an_uncaught_error_spoils_no_later_script
check an_uncaught_error_spoils_no_later_script --no-unwind
check a_release_build_gives_the_same_results
finish
