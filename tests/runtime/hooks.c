/* TIME_PASS with its hooks, and what a callback may do. */
#include "support.h"

#include <setjmp.h>

static string calls;

static void before(const char *pass, void *unit, void *user) {
    append(user, "before %s of %s, ", pass, (const char *)unit);
    tick(100);
}

static void after(const char *pass, void *unit, void *user) {
    append(user, "after %s of %s, ", pass, (const char *)unit);
    errno = EDOM;
    tick(100);
}

static int pass_that_returns(void) {
    TIME_PASS(B, "f", tick(2); errno = ERANGE; return 7);
    return 0;
}

TEST(hooks_run_around_a_pass_and_take_no_ones_time) {
    setPassHooks(before, after, &calls);
    TIME_SCOPE(T);
    TIME_PASS(A, "f", tick(1));
    EQUAL(pass_that_returns() + errno, 7 + ERANGE);
    SAME(take(&calls), "before Alpha of f, after Alpha of f, before Beta of f, after Beta of f, ");
    SAME(flat(), "3: A 1/1/1 B 1/2/2 T 1/3/0");
}

TEST(hooks_run_while_timers_are_off) {
    setPassHooks(NULL, after, &calls);
    enableTimers(false);
    TIME_PASS(A, "f", tick(1));
    setPassHooks(NULL, NULL, NULL);
    TIME_PASS(A, "f", tick(1));
    SAME(take(&calls), "after Alpha of f, ");
    SAME(finished(), "");
}

TEST(break_and_continue_act_on_the_users_loop) {
    setPassHooks(NULL, after, &calls);
    for (int i = 0; i < 9; i++) {
        TIME_PASS(A, "f", if (i == 0) continue; if (i == 2) break);
        SPEND(B, 1);
    }
    EQUAL(count_of(take(&calls), "after"), 3);
    SAME(flat(), "1: A 3/0/0 B 1/1/1");
}

static jmp_buf handler;

static void hook_that_bails_out(const char *pass, void *unit, void *user) {
    (void)pass, (void)unit, (void)user;
    SPEND(C, 100);
    longjmp(handler, 1);
}

TEST(time_goes_on_after_a_hook_is_left_by_longjmp) {
    setPassHooks(hook_that_bails_out, NULL, NULL);
    {
        TIME_SCOPE(T);
        tick(1);
        if (!setjmp(handler))
            TIME_PASS(A, "f", tick(50));
    }
    SPEND(B, 2);
    SAME(flat(), "3: B 1/2/2 C 1/0/0 T 1/1/1 abandoned=1");
}

static void bail_out_once(const char *pass, void *unit, void *user) {
    (void)pass, (void)user;
    if (unit)
        longjmp(handler, 1);
}

static __attribute__((noinline)) void run_pass(const char *unit) {
    TIME_PASS(B, unit, tick(7));
}

/* With no scope around it: by the kernel's end, by initTimer, or by the next hook. */
TEST_EACH(a_hook_that_was_left_is_closed_at_the_first_sign, 3) {
    setPassHooks(bail_out_once, NULL, NULL);
    beginKernel("k");
    if (!setjmp(handler))
        run_pass("bad");
    if (each == 0)
        endKernel();
    else if (each == 1)
        initTimer();
    else
        run_pass(NULL);
    SPEND(A, 1);
    SAME(flat(), each == 2 ? "8: A 1/1/1 B 1/7/7 abandoned=1" : "1: A 1/1/1 abandoned=1");
}

static void verify(const char *pass, void *unit, void *user) {
    (void)pass, (void)user;
    if (unit)
        run_pass(NULL);
    tick(100);
}

TEST(a_hook_may_run_a_pass_of_its_own) {
    setPassHooks(NULL, verify, NULL);
    run_pass("f");
    SAME(flat(), "7: B 2/7/7");
}

/* ---- Callbacks ---- */

static void meddle(void) {
    TIME_KERNEL("inside");
    SPEND(C, 100);
    startTimer(TIMER_C);
    ADD_COUNTER(N, 1);
    dumpAllTimers("inside", true);
    dumpProcessTimers();
    tks_release();
    append(&calls, "[%s]", flat());
    errno = EDOM;
}

static void meddling_record(const tks_profile *record, void *user) {
    (void)record, (void)user;
    meddle();
}

static void meddling_fault(const char *kind, const char *subject, void *user) {
    (void)kind, (void)subject, (void)user;
    meddle();
}

TEST(a_callback_can_read_but_not_time) {
    tks_on_record(meddling_record, NULL);
    tks_on_fault(meddling_fault, NULL);
    errno = 0;
    {
        TIME_KERNEL("k");
        SPEND(A, 1);
    }
    stopTimer(TIMER_B);
    int error = errno;
    EQUAL(error, 0);
    drop_callbacks();
    SAME(take(&calls), "[1: A 1/1/1][1: A 1/1/1 unmatched=1]");
    SAME(flat(), "1: A 1/1/1 unmatched=1");
    SAME(printed(), "");
}

static void print_record(const tks_profile *record, void *user) {
    char text[400];
    tks_profile_text(record, 0, text, sizeof text);
    append(user, "%d %s", (int)record->sequence, text);
}

TEST(a_record_can_be_turned_into_text) {
    tks_on_record(print_record, &calls);
    beginKernel("first");
    resetPerKernel();
    SPEND(A, 4);
    endKernel();
    HAS(take(&calls), "2 kernel first: 4 ns\n");
}
