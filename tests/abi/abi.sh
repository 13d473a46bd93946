#!/bin/sh
# The shared library against the ABI that the first release had. Names may be added, and no more.
. tests/shell.sh
baseline=$ROOT/tests/abi/libtickslot.abi

compare() {
    abidiff --no-added-syms --no-architecture --fail-no-debug-info "$1" "$BUILD/libtickslot.so"
}

a_changed_struct_would_be_noticed() {
    sed "s/name='self_ns' type-id='[0-9a-f]*'/name='self_ns' type-id='$(
        sed -n "s/.*<type-decl name='int' .* id='\([0-9a-f]*\)'.*/\1/p" "$baseline" | head -n 1
    )'/" "$baseline" >changed.abi
    refuses compare changed.abi >report
    has report self_ns
}

check compare "$baseline"
check a_changed_struct_would_be_noticed
finish
