#include "support.h"

#include <sched.h>

/* Not pthread_barrier_t, which macOS lacks. */
static atomic_int arrived, released;

static void wait_until(atomic_int *count, int value) {
    while (*count < value)
        sched_yield();
}

static void start_threads(pthread_t *threads, int count, void *(*function)(void *)) {
    arrived = released = 0;
    for (int i = 0; i < count; i++)
        ck_assert(!pthread_create(&threads[i], NULL, function, NULL));
}

static void join_threads(pthread_t *threads, int count) {
    released = 1;
    for (int i = 0; i < count; i++)
        ck_assert(!pthread_join(threads[i], NULL));
}

static void *count_then_park_or_end(void *unused) {
    for (int i = 0; i < 100000; i++)
        SPEND(A, 0);
    if (arrived++ % 2)
        wait_until(&released, 1);
    return unused;
}

TEST(no_call_is_lost_whether_threads_end_or_stay_parked) {
    pthread_t threads[8];
    tks_set("TICKSLOT_LOG", "log");
    start_threads(threads, 8, count_then_park_or_end);
    wait_until(&arrived, 8);
    SAME(profile_of(TKS_TABLE, TKS_PROCESS), "- 0: A 800000/0/0");
    dumpProcessTimers();
    HAS(printed(), "800000  Alpha\n");
    join_threads(threads, 8);
    EQUAL(count_of(read_file("log"), "\"calls\":100000,"), 8);
}

static void *run_while_the_clock_moves(void *unused) {
    TIME_SCOPE(A);
    arrived++;
    wait_until(&released, 1);
    return unused;
}

TEST(times_are_summed_beside_the_elapsed_time) {
    pthread_t threads[4];
    start_threads(threads, 4, run_while_the_clock_moves);
    wait_until(&arrived, 4);
    tick(10);
    dumpProcessTimers();
    const char *running = printed();
    HAS(running, "process: 40 ns summed over 4 threads, 10 ns elapsed");
    HAS(running, "40 ns       40 ns   100.0       4  Alpha (running)\n");
    join_threads(threads, 4);
    dumpProcessTimers();
    const char *ended = printed();
    HAS(ended, "process: 40 ns summed over 4 threads, 10 ns elapsed");
    HAS(ended, "40 ns       40 ns   100.0       4  Alpha\n");
}

TEST_EACH(an_empty_table_points_to_the_summary, 2) {
    pthread_t thread;
    start_threads(&thread, 1, run_while_the_clock_moves);
    wait_until(&arrived, 1);
    if (each)
        join_threads(&thread, 1);
    dumpAllTimers(NULL, true);
    HAS(printed(), "see dumpProcessTimers()");
    if (!each)
        join_threads(&thread, 1);
}

static void *stop_what_another_started(void *scope) {
    TIME_SCOPE(C);
    stopTimer(TIMER_A);
    tks_leave(*(tks_scope *)scope);
    tick(2);
    return NULL;
}

TEST(a_timer_cannot_be_stopped_from_another_thread) {
    startTimer(TIMER_A);
    tks_scope scope = tks_enter(TKS_TABLE, TIMER_B);
    on_a_thread(stop_what_another_started, &scope);
    SAME(records(), "- 2: C 1/2/2 unmatched=1");
    tks_leave(scope);
    stopTimer(TIMER_A);
    SAME(flat(), "2: A 1/2/0 B 1/2/2");
}

static void *end_inside_a_kernel(void *unused) {
    beginKernel("k");
    startTimer(TIMER_A);
    tick(3);
    return unused;
}

TEST(what_runs_when_a_thread_ends_is_recorded_with_no_fault) {
    on_a_thread(end_inside_a_kernel, NULL);
    tick(100);
    SAME(records(), "k (unfinished) 3: A 1/3/3");
    SAME(profile_of(TKS_TABLE, TKS_PROCESS | TKS_CLEAR), "- 3: A 1/3/3");
    on_a_thread(end_inside_a_kernel, NULL);
    SAME(profile_of(TKS_TABLE, TKS_PROCESS), "- 3: A 1/3/3");
}

static void *compile_kernels(void *unused) {
    for (int i = 0; i < 3000; i++) {
        TIME_KERNEL("k");
        TIME_SCOPE(A);
        for (int j = 0; j < 10; j++) {
            TIME_SCOPE_ID(j ? TIMER_B : createNewTimer(format("t%d", i % 50)));
            ADD_COUNTER(N, 1);
        }
        startTimer(TIMER_C);
        stopTimer(TIMER_C);
    }
    arrived++;
    return unused;
}

static uint64_t check_sums(void) {
    const tks_profile *profile;
    uint64_t self = 0, calls = 0;
    /* On a very busy machine a thread may keep its lock for over a second. */
    int result = TKS_STUCK_THREAD;
    for (int attempt = 0; attempt < 10 && result == TKS_STUCK_THREAD; attempt++)
        result = tks_get_profile(TKS_TABLE, &profile, TKS_PROCESS);
    if (result != TKS_OK)
        ck_abort_msg("the profile's result is %d", result);
    bool sound = true;
    for (size_t i = 0; sound && i < profile->entry_count; i++) {
        const tks_entry *entry = &profile->entries[i];
        self += entry->self_ns;
        calls += entry->calls;
        sound = entry->self_ns <= entry->total_ns && entry->total_ns <= profile->wall_ns;
    }
    if (!sound || self > profile->wall_ns || profile->wall_ns > UINT64_C(1) << 50)
        ck_abort_msg("impossible figures: %.2000s", describe(profile));
    tks_free_profile(profile);
    return calls;
}

TEST_EACH(busy_threads_can_be_read_on_the_real_clock, 2) {
    tks_release();
    tks_set("TICKSLOT_OUTPUT", "tables");
    tks_set("TICKSLOT_TRACE", each ? "trace" : "");
    pthread_t threads[3];
    start_threads(threads, 3, compile_kernels);
    for (uint64_t calls = 0; arrived < 3; sched_yield()) {
        uint64_t later = check_sums();
        if (later < calls)
            ck_abort_msg("the calls fell");
        calls = later;
        dumpProcessTimers();
    }
    join_threads(threads, 3);
    EQUAL(check_sums(), INT64_C(3) * 3000 * 12);
}
