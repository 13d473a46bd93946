#!/bin/sh
# shellcheck disable=SC2046,SC2119 # pkg-config gives several words
. tests/consumers/common.sh
use_install "$STAGED"
export CC=tcc

build() { tcc -Wall -Werror -I. "$@" timers.c $(pkg-config --cflags --libs tickslot) -o app; }

tcc_reads_the_list_and_builds_the_sample() {
    new_project
    tickslot-gen timers.def -o .
    build -DMEASURE_COMPILATION_TIME main.c parse.c
    prints_table ./app
    build main.c parse.c
    holds_no_timing ./app
}

every_name_works() {
    tickslot-gen "$ROOT/tests/source/timers.def" -o .
    for mode in 0 1; do
        build -DMEASURE_COMPILATION_TIME="$mode" "$ROOT/tests/source/every_name.c"
        ./app 2>tables
    done
    has tables Beta
}

# glibc's headers erase __attribute__ for tcc, which would leave every scope running.
scopes_end_after_the_system_s_headers() {
    new_project
    tickslot-gen timers.def -o .
    sed -i '1i #include <stdio.h>' main.c
    build -DMEASURE_COMPILATION_TIME main.c parse.c
    prints_table ./app
    lacks table running
}

a_jump_over_a_scope_is_an_error_or_harmless() {
    new_project
    tickslot-gen timers.def -o .
    sed -i 's/TIME_SCOPE(PARSE);/if (!text) goto end; &/; s/ADD_COUNTER.*/& end:;/
            s/^    compile(.*/& compile(0);/' main.c
    if build -DMEASURE_COMPILATION_TIME main.c parse.c 2>errors; then
        prints_table ./app
        lacks table 'running|abandoned'
    else
        has errors jump
    fi
}

check tcc_reads_the_list_and_builds_the_sample
check every_name_works
check scopes_end_after_the_system_s_headers
check a_jump_over_a_scope_is_an_error_or_harmless
finish
