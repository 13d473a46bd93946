/* Uses every public name, as C and as C++. Each use is on a line that ends in "timed": without
 * those lines this is the same program with no timing. It exits 0 either way. */
#include "timers.h" /* timed */

#include <stdio.h>

int compile(const char *name, int size);
int passes(int *unit, int count);

int compile(const char *name, int size) {
    int sum = 0;
    TIME_KERNEL(name);       /* timed */
    TIME_FUNCTION();         /* timed */
    TIME_SCOPE(A);           /* timed */
    TIME_SCOPE(B);           /* timed */
    TIME_SECTION("section"); /* timed */
    for (int i = 0; name[i]; i++) {
        TIME_SCOPE_ID(i % 2); /* timed */
        if (name[i] == size)
            return puts(name);
        TIME_NEXT(B); /* timed */
        sum += name[i] * size;
        ADD_COUNTER(N, sum); /* timed */
    }
    return sum;
}

int passes(int *unit, int count) {
    tks_mark mark = markTimers(); /* timed */
    initTimer();                  /* timed */
    enableTimers(true);           /* timed */
    beginKernel("passes");        /* timed */
    setKernelName("renamed");     /* timed */
    setKernelKey(7);              /* timed */
    TAG_KERNEL("stage", "frag");  /* timed */
    startTimer(TIMER_A);          /* timed */
    for (int i = 0; i < count; i++) {
        /* clang-format off */
        TIME_PASS(B, unit, /* timed */
            if (unit[i] < 0) break;
            unit[i] = compile("pass", unit[i]);
            if (unit[i] == 7) continue;
            unit[i]++
        ) /* timed */
        ;
        /* clang-format on */
    }
    stopTimer(TIMER_A);                     /* timed */
    endKernel();                            /* timed */
    unwindTimers(mark);                     /* timed */
    resetPerKernel();                       /* timed */
    setPassHooks(TKS_NULL, TKS_NULL, unit); /* timed */
    return unit[0];
}

/* clang-format off */
static void use_getters(int id) {                                     /* timed */
    const tks_profile *profile;                                       /* timed */
    if (getTotalTimers() && *getTimerName(id))                        /* timed */
        puts("named");                                                /* timed */
    if (getTimerHits(id) + getTimerTicks(id) || getTimerCounts(id) > 0) /* timed */
        puts("ran");                                                  /* timed */
    if (getCompileTimeProfile(&profile, true) || profile->entry_count) /* timed */
        puts("profiled");                                             /* timed */
    tks_free_profile(profile);                                        /* timed */
    dumpAllTimers("kernel", true);                                    /* timed */
    dumpProcessTimers();                                              /* timed */
}                                                                     /* timed */

static void use_runtime(void) {                                       /* timed */
    static tks_site site;                                             /* timed */
    tks_table *table = tks_new_table("made");                         /* timed */
    int id = tks_new_timer(table, "timer");                           /* timed */
    const tks_profile *profile;                                       /* timed */
    char text[8];                                                     /* timed */
    tks_abi_1();                                                      /* timed */
    tks_count_blocks_();                                              /* timed */
    if (tks_add_clock(TKS_NULL, TKS_NULL, "") == TKS_OK && *tks_unit()) /* timed */
        puts("added");                                                /* timed */
    tks_enable(true);                                                 /* timed */
    tks_on_text(TKS_NULL, TKS_NULL);                                  /* timed */
    tks_on_record(TKS_NULL, TKS_NULL);                                /* timed */
    tks_on_fault(TKS_NULL, TKS_NULL);                                 /* timed */
    tks_set_hooks(table, TKS_NULL, TKS_NULL, TKS_NULL);               /* timed */
    tks_run_hook(table, id, TKS_NULL, TKS_BEFORE);                    /* timed */
    tks_leave(tks_enter(table, id));                                  /* timed */
    tks_leave(tks_enter_site(table, &site, "site"));                  /* timed */
    tks_leave(tks_enter_function_(table, &site, "void site()"));      /* timed */
    tks_leave(tks_enter_kernel(table, "kernel"));                     /* timed */
    tks_leave(tks_enter_stretch_(table, "stretch", 1));               /* timed */
    tks_log_stretches_(table);                                        /* timed */
    tks_begin_kernel(table, "kernel");                                /* timed */
    tks_set_kernel_name(table, "renamed");                            /* timed */
    tks_set_kernel_key(table, 7);                                     /* timed */
    tks_tag_kernel(table, "stage", "frag");                           /* timed */
    tks_start(table, id);                                             /* timed */
    tks_next(table, id);                                              /* timed */
    tks_stop(table, id);                                              /* timed */
    tks_add(TKS_TABLE, COUNTER_N, 1);                                 /* timed */
    tks_end_kernel(table);                                            /* timed */
    tks_unwind(table, tks_get_mark(table));                           /* timed */
    tks_reset(table, true);                                           /* timed */
    tks_dump(table, "kernel", TKS_FLAT);                              /* timed */
    tks_dump_process();                                               /* timed */
    if (*tks_label(table, id) || tks_read(table, id, TKS_READ_NS))    /* timed */
        puts("read");                                                 /* timed */
    if (tks_set("TICKSLOT_RUN", "run") != TKS_OK)                     /* timed */
        puts("refused");                                              /* timed */
    if (tks_get_profile(table, &profile, TKS_PROCESS) == TKS_OK &&    /* timed */
        tks_profile_text(profile, 0, text, sizeof text))              /* timed */
        puts("text");                                                 /* timed */
    tks_free_profile(profile);                                        /* timed */
    tks_release();                                                    /* timed */
}                                                                     /* timed */
/* clang-format on */

int main(void) {
    int unit[] = {1, -1, 5};
    tks_set_clock(TKS_NULL, 0); /* timed */
    passes(unit, 3);
    use_getters(createNewTimer("made at run time")); /* timed */
    use_runtime();                                   /* timed */
    return unit[0] != 'p' + 'a' + 's' + 's' + 1 || unit[2] != 5;
}
