/* Prints the instructions around passes, through the hooks that TIME_PASS calls. The four uses are
 * those of WebKit's WGSL compiler. The time that printing takes goes to no timer. */
#include "kc.h"

#include <stdlib.h>
#include <string.h>

static void dump(const kernel *k, const char *moment, const char *pass) {
    fprintf(stderr, "; %s %s %s\n", k->name, moment, pass);
    print_kernel(k, stderr);
}

static void before_pass(const char *pass, void *unit, void *user) {
    const options *chosen = user;
    if (chosen->dump_before_each)
        dump(unit, "before", pass);
}

/* Also runs when the pass leaves compile() by `return`, which is how a failure is seen. */
static void after_pass(const char *pass, void *unit, void *user) {
    const options *chosen = user;
    const kernel *k = unit;
    if (k->failed && chosen->dump_on_failure)
        dump(k, "failed in", pass);
    if (chosen->dump_after && !strcmp(pass, chosen->dump_after))
        dump(k, "after", pass);
    if (chosen->dump_at_end && !strcmp(pass, getTimerName(TIMER_EMIT)))
        dump(k, "at the", "end");
}

/* Those that main.c runs with TIME_PASS. */
static void require_pass(const char *name) {
    static const int passes[] = {TIMER_PARSE, TIMER_FOLD,     TIMER_CSE, TIMER_DCE,
                                 TIMER_CHECK, TIMER_REGALLOC, TIMER_EMIT};
    const size_t count = sizeof passes / sizeof *passes;
    for (size_t i = 0; i < count; i++)
        if (!strcmp(name, getTimerName(passes[i])))
            return;
    fprintf(stderr, "kc: no pass is called '%s'; the passes are:\n", name);
    for (size_t i = 0; i < count; i++)
        fprintf(stderr, "    %s\n", getTimerName(passes[i]));
    exit(2);
}

void set_up_dumps(options *chosen) {
    if (!chosen->dump_before_each && !chosen->dump_after && !chosen->dump_at_end &&
        !chosen->dump_on_failure)
        return;
    if (!getTotalTimers()) {
        fputs("kc: the --dump options need pass hooks, which a release build leaves out\n", stderr);
        exit(2);
    }
    if (chosen->dump_after)
        require_pass(chosen->dump_after);
    setPassHooks(before_pass, after_pass, chosen);
}
