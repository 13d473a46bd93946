/* A program written against release 0.1.0. Every later release must build it and print
 * consumer.expected: add to the end of both, and change nothing that is there. */
#define TKS_LIST "consumer.def"
#define TKS_NAME consumer
#define TKS_DEFINE_TABLE
#include <tickslot/table.h>

#include <stdio.h>

static uint64_t now;

static uint64_t read_now(void) {
    return now;
}

static void print_figures(const tks_profile *profile, void *user) {
    printf("%s %s/%s #%d: %d%s\n", (const char *)user, profile->table,
           profile->kernel ? profile->kernel : "-", (int)profile->sequence, (int)profile->wall_ns,
           profile->unfinished ? " unfinished" : "");
    for (size_t i = 0; i < profile->path_count; i++) {
        const tks_path *path = &profile->paths[i];
        const tks_entry *entry = &profile->entries[path->entry];
        printf("  %s (%s) %s: %d/%d/%d of %d/%d/%d\n", entry->id, entry->label,
               path->parent < 0 ? "at the top" : "nested", (int)path->calls, (int)path->total_ns,
               (int)path->self_ns, (int)entry->calls, (int)entry->total_ns, (int)entry->self_ns);
    }
    for (size_t i = 0; i < profile->counter_count; i++)
        printf("  %s: %d\n", profile->counters[i].label, (int)profile->counters[i].value);
    for (size_t i = 0; i < profile->fault_count; i++)
        printf("  %s: %d\n", profile->faults[i].id, (int)profile->faults[i].value);
}

static void print_fault(const char *kind, const char *subject, void *user) {
    printf("%s %s %s\n", (const char *)user, kind, subject);
}

static void count_text(const char *text, size_t length, void *user) {
    *(int *)user += text && length;
}

static void print_pass(const char *pass, void *unit, void *user) {
    printf("%s %s %s\n", (const char *)user, pass, (const char *)unit);
}

static void lower(void) {
    TIME_FUNCTION();
    TIME_SECTION("section");
    now += 1;
}

static void use_the_macros(void) {
    TIME_KERNEL("macros");
    TIME_SCOPE(PARSE);
    now += 2;
    TIME_NEXT(EMIT);
    TIME_PASS(PARSE, "unit", lower());
    TIME_SCOPE_ID(createNewTimer("made"));
    ADD_COUNTER(SPILLS, 3);
}

static void use_the_functions(void) {
    initTimer();
    beginKernel("functions");
    tks_mark mark = markTimers();
    startTimer(TIMER_PARSE);
    now += 500;
    unwindTimers(mark);
    stopTimer(TIMER_EMIT);
    enableTimers(false);
    startTimer(TIMER_EMIT);
    enableTimers(true);
    printf("%d of %d, %s: %d %d %g\n", getTotalTimers(), NUM_TIMERS, getTimerName(TIMER_PARSE),
           (int)getTimerHits(TIMER_PARSE), (int)getTimerTicks(TIMER_PARSE),
           getTimerCounts(TIMER_PARSE));
    dumpAllTimers(NULL, true);
    endKernel();
    resetPerKernel();
    dumpProcessTimers();
}

static void use_a_stack(void) {
    tks_table *stack = tks_new_table("stack");
    int id = tks_new_timer(stack, "f");
    tks_begin_kernel(stack, "open");
    tks_start(stack, id);
    tks_scope scope = tks_enter(stack, id);
    now += 4;
    tks_leave(scope);
    tks_stop(stack, id);
    printf("%s: %d\n", tks_label(stack, id), (int)tks_read(stack, id, TKS_READ_NS));
    tks_dump(stack, NULL, TKS_FLAT | TKS_TICKS);

    const tks_profile *profile;
    if (tks_get_profile(stack, &profile, TKS_PROCESS | TKS_CLEAR) == TKS_OK)
        printf("recursive: %d, text: %d\n", profile->entries[0].marks == TKS_RECURSIVE,
               tks_profile_text(profile, 0, NULL, 0) > 0);
    tks_free_profile(profile);
}

int main(void) {
    static const char *const settings[] = {
        "TICKSLOT_LOG",   "TICKSLOT_RUN",    "TICKSLOT_TRACE", "TICKSLOT_TRACE_LIMIT",
        "TICKSLOT_PRINT", "TICKSLOT_OUTPUT", "TICKSLOT_FOCUS", "TICKSLOT_IGC_DIR",
        "TICKSLOT_CLOCK", "TICKSLOT_OFF"};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        if (tks_set(settings[i], NULL) != TKS_OK)
            return 1;

    int texts = 0;
    tks_set_clock(read_now, 1000000000);
    tks_on_record(print_figures, "record");
    tks_on_fault(print_fault, "fault");
    tks_on_text(count_text, &texts);
    setPassHooks(print_pass, NULL, "before");
    use_the_macros();
    use_the_functions();
    const tks_profile *profile;
    if (getCompileTimeProfile(&profile, true) == TKS_OK)
        print_figures(profile, "profile");
    tks_free_profile(profile);
    use_a_stack();
    tks_release();
    printf("%d texts\n", texts);
    return 0;
}
