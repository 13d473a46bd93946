/* growth CASE N: does something N times, for an instruction counter. In each case there is more to
 * pass over each time, so a walk over it would make the whole quadratic. */
#define TKS_DEFINE_TABLE
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *name_of(int turn) {
    static char name[32];
    snprintf(name, sizeof name, "n%d", turn);
    return name;
}

static void start_in_kernel(int turn) {
    TIME_KERNEL(name_of(turn));
    startTimer(TIMER_P100);
}

static void start_and_dump(int turn) {
    startTimer(TIMER_P100);
    dumpAllTimers(name_of(turn), true);
}

static int run_new_timer(int turn) {
    int id = createNewTimer(name_of(turn));
    TIME_SCOPE_ID(id);
    return id;
}

static void clear_profile(void) {
    const tks_profile *profile;
    if (getCompileTimeProfile(&profile, true) != TKS_OK || profile->entry_count != 1)
        abort();
    tks_free_profile(profile);
}

static void getter(int turn) {
    if (getTimerHits(run_new_timer(turn)) != 1)
        abort();
}

static void profile(int turn) {
    run_new_timer(turn);
    clear_profile();
}

static void getter_and_profile(int turn) {
    getter(turn);
    clear_profile();
}

static void table(int turn) {
    tks_table *made = tks_new_table(name_of(turn));
    tks_scope kernel = tks_enter_kernel(made, "k");
    tks_leave(tks_enter(made, tks_new_timer(made, "t")));
    tks_leave(kernel);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*turn)(int);
    } cases[] = {{"start-in-kernel", start_in_kernel},
                 {"start-and-dump", start_and_dump},
                 {"getter", getter},
                 {"profile", profile},
                 {"getter-and-profile", getter_and_profile},
                 {"table", table}};
    for (size_t i = 0; argc == 3 && i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(cases[i].name, argv[1]) != 0)
            continue;
        for (int turn = 0, turns = (int)strtol(argv[2], NULL, 10); turn < turns; turn++)
            cases[i].turn(turn);
        return 0;
    }
    return 2;
}
