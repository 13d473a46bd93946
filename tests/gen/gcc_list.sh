#!/bin/sh
. tests/source/common.sh

LIST=$(gcc-12 -print-file-name=plugin)/include/timevar.def

every_timer_is_read_in_order() {
    CC=$1 generate "$LIST" --list >entries
    same "$(wc -l <entries)" 283
    has entries '^DEF_TIMER\(TV_TOTAL, "total time"\)$'
    same "$(sed 's/^DEF_TIMER(\([^,]*\),.*/\1/' entries)" \
        "$(sed -n 's/^DEFTIMEVAR *( *\([A-Za-z0-9_]*\).*/\1/p' "$LIST")"
}

a_program_times_with_it() {
    generate "$LIST" -o .
    cat >main.c <<'END'
#include "timevar.h"
int main(void) {
    TIME_SCOPE(TV_PHASE_SETUP);
    for (int id = 0; id < NUM_TIMERS; id++) { TIME_SCOPE_ID(id); }
    dumpAllTimers("cc1", true);
    return getTotalTimers() != 283;
}
END
    program gcc "$ON" main.c timevar.c
    ./app 2>table
    has table ' 2  phase setup'
    has table ' 1    garbage collection'
}

check every_timer_is_read_in_order gcc
check every_timer_is_read_in_order clang
check a_program_times_with_it
finish
