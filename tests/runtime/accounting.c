/* The rules of docs/numbers.md for one thread, each on a program with a known answer. */
#include "support.h"

#include <setjmp.h>

/* ---- Total, self and the tree ---- */

TEST(recursion_counts_once) {
    {
        TIME_SCOPE(A);
        tick(2);
        SPEND(A, 5);
        tick(3);
    }
    SAME(flat(), "10: A 2/10/10");
}

TEST(mutual_recursion_does_not_grow_the_tree) {
    {
        TIME_SCOPE(A);
        tick(1);
        {
            TIME_SCOPE(B);
            tick(2);
            SPEND(A, 4);
            tick(8);
        }
        tick(16);
    }
    SAME(flat(), "31: A 2/31/21 B 1/14/10");
    SAME(tree(), "A/B=1/10 A=2/21");
}

TEST(children_hang_from_the_node_that_recursion_returned_to) {
    TIME_SCOPE(A);
    TIME_SCOPE(B);
    TIME_SCOPE(A);
    SPEND(C, 3);
    SAME(tree(), "A/B=1/0 A/C=1/3 A=2/0");
}

TEST(one_timer_on_two_paths_has_one_flat_row) {
    for (int i = 0; i < 2; i++) {
        {
            TIME_SCOPE(A);
            SPEND(B, 3);
        }
        SPEND(B, 4);
    }
    SAME(flat(), "14: A 2/6/0 B 4/14/14");
    SAME(tree(), "A/B=2/6 A=2/0 B=2/8");
}

TEST(self_times_and_unaccounted_make_up_the_wall_time) {
    {
        TIME_KERNEL("k");
        tick(5);
        TIME_SCOPE(A);
        tick(76);
        SPEND(B, 24);
    }
    SAME(finished(), "k 105: A 1/100/76 B 1/24/24");
}

TEST(reading_counts_running_timers_and_changes_nothing) {
    {
        TIME_SCOPE(A);
        tick(3);
        dumpAllTimers(NULL, true);
        HAS(printed(), "3 ns        3 ns   100.0       1  Alpha (running)");
        EQUAL(getTimerTicks(TIMER_A), 3);
        tick(4);
        EQUAL(getTimerTicks(TIMER_A), 7);
    }
    SAME(finished(), "- 7: A 1/7/7");
}

/* ---- startTimer and stopTimer ---- */

TEST(timers_may_stop_out_of_order) {
    startTimer(TIMER_A);
    tick(1);
    startTimer(TIMER_B);
    tick(2);
    stopTimer(TIMER_A);
    tick(4);
    stopTimer(TIMER_B);
    SAME(flat(), "7: A 1/3/1 B 1/6/6");
    SAME(tree(), "A/B=1/2 A=1/1 B=0/4");
}

TEST(a_stop_with_no_start_is_only_a_fault) {
    stopTimer(TIMER_A);
    SAME(flat(), "0: unmatched=1");
    SAME(faults(), "unmatched:Alpha");
}

TEST(a_stop_does_not_end_a_scope) {
    {
        TIME_SCOPE(A);
        stopTimer(TIMER_A);
        tick(2);
    }
    SAME(flat(), "2: A 1/2/2 unmatched=1");
}

TEST(a_started_timer_outlives_the_scope_around_it) {
    {
        TIME_SCOPE(A);
        startTimer(TIMER_B);
        tick(1);
    }
    tick(2);
    stopTimer(TIMER_B);
    SAME(flat(), "3: A 1/1/0 B 1/3/3");
}

TEST(no_timer_is_no_fault_and_a_wild_id_is_one) {
    {
        TIME_SCOPE_ID(NUM_TIMERS);
        startTimer(NUM_TIMERS);
        stopTimer(NUM_TIMERS);
    }
    SAME(flat(), "0:");
    {
        TIME_SCOPE_ID(-1);
        startTimer(NUM_TIMERS + 1);
        stopTimer(INT32_MAX);
        tks_add(TKS_TABLE, -1, 1);
        tks_add(TKS_TABLE, TKS_NUM_COUNTERS, 1);
    }
    SAME(flat(), "0: id=5");
}

/* ---- TIME_NEXT ---- */

TEST(next_makes_siblings) {
    for (int i = 0; i < 2; i++) {
        TIME_SCOPE(A);
        tick(1);
        TIME_NEXT(B);
        tick(2);
        TIME_NEXT(C);
        tick(4);
    }
    tick(8);
    SAME(flat(), "22: A 2/2/2 B 2/4/4 C 2/8/8");
    SAME(tree(), "A=2/2 B=2/4 C=2/8");
}

TEST(next_may_name_no_timer_or_a_wild_one) {
    TIME_SCOPE(A);
    tick(1);
    tks_next(TKS_TABLE, NUM_TIMERS);
    tick(2);
    tks_next(TKS_TABLE, -1);
    TIME_NEXT(B);
    tick(4);
    SAME(flat(), "7: A 1/1/1 B 1/4/4 id=1");
}

TEST(next_with_no_scope_on_top_is_a_fault) {
    TIME_NEXT(B);
    startTimer(TIMER_A);
    TIME_NEXT(B);
    TIME_KERNEL("k");
    TIME_NEXT(B);
    SAME(flat(), "0: A 1/0/0 unmatched=3");
}

/* ---- longjmp ---- */

static jmp_buf handler;

static void bail_out_of_b(void) {
    TIME_SCOPE(B);
    tick(2);
    longjmp(handler, 1);
}

TEST(a_scope_closes_what_longjmp_left_inside_it) {
    {
        TIME_SCOPE(A);
        if (!setjmp(handler))
            bail_out_of_b();
        tick(4);
    }
    SAME(flat(), "6: A 1/6/0 B 1/6/6 abandoned=1");
    SAME(faults(), "abandoned:Beta");
    dumpAllTimers("k", true);
    const char *table = printed();
    HAS(table, "  Alpha\n");
    HAS(table, "    Beta (abandoned)\n");
}

TEST(unwinding_closes_it_at_once_with_no_fault) {
    {
        TIME_SCOPE(A);
        tks_mark mark = markTimers();
        if (!setjmp(handler))
            bail_out_of_b();
        unwindTimers(mark);
        tick(4);
    }
    SAME(flat(), "6: A 1/6/4 B 1/2/2");
}

TEST(unwinding_ends_kernels_and_started_timers_too) {
    tks_mark mark = markTimers();
    beginKernel("k");
    startTimer(TIMER_A);
    tick(1);
    unwindTimers(mark);
    tick(2);
    SAME(finished(), "k 1: A 1/1/1");
}

TEST(a_scope_that_was_unwound_ends_nothing_else) {
    TIME_SCOPE(T);
    tks_mark mark = markTimers();
    {
        TIME_SCOPE(A);
        unwindTimers(mark);
        startTimer(TIMER_B);
    }
    tick(1);
    SAME(flat(), "1: A 1/0/0 B 1/1/1 T 1/1/0");
}

TEST(garbage_tokens_change_no_time) {
    TIME_SCOPE(A);
    const uint64_t garbage[] = {0, 1, 5, 8, UINT64_MAX, UINT64_MAX - 7, 0xDEADBEEF00};
    for (int i = 0; i < COUNT_OF(garbage); i++) {
        tks_leave(garbage[i]);
        unwindTimers(garbage[i]);
        tick(1);
    }
    SAME(flat(), "7: A 1/7/7 unmatched=7");
}

TEST(init_closes_what_an_error_path_left_running) {
    startTimer(TIMER_A);
    tick(1);
    initTimer();
    tick(2);
    SPEND(B, 4);
    SAME(finished(), "- 1: A 1/1/1 abandoned=1; - 6: B 1/4/4");
}

/* ---- Kernels ---- */

TEST(a_timer_across_an_edge_gives_each_side_its_ticks) {
    {
        TIME_SCOPE(A);
        tick(3);
        resetPerKernel();
        tick(4);
    }
    SAME(finished(), "- 3: A 1/3/3; - 4: A 0/4/4");
}

TEST(a_reset_keeps_the_kernels_name) {
    beginKernel("k");
    SPEND(A, 1);
    resetPerKernel();
    SPEND(A, 2);
    endKernel();
    SAME(finished(), "k 1: A 1/1/1; k 2: A 1/2/2");
}

TEST(records_leave_out_inner_kernels_and_getters_do_not) {
    {
        TIME_KERNEL("o");
        {
            TIME_SCOPE(A);
            tick(1);
            {
                TIME_KERNEL("i");
                tick(2);
                SPEND(B, 4);
            }
            tick(8);
        }
        dumpAllTimers("o", true);
        const char *table = printed();
        HAS(table, "15 ns       11 ns    73.3       1  Alpha\n");
        HAS(table, "4 ns        4 ns    26.7       1    Beta\n");
        EQUAL(getTimerTicks(TIMER_A), 15);
        EQUAL(getTimerHits(TIMER_B), 1);
    }
    SAME(finished(), "i 6: A 0/6/2 B 1/4/4; o 9: A 1/9/9");
}

TEST(a_named_dump_ends_the_unnamed_kernel) {
    {
        TIME_SCOPE(T);
        SPEND(A, 3);
        dumpAllTimers("k", true);
        HAS(printed(), "3 ns        3 ns   100.0       1    Alpha\n");
        SPEND(A, 4);
        dumpAllTimers("k", true);
        HAS(printed(), "4 ns        4 ns   100.0       1    Alpha\n");
    }
    EQUAL(getTimerHits(TIMER_A), 1);
    EQUAL(getTimerTicks(TIMER_A), 4);
    SAME(finished(), "k 3: A 1/3/3 T 1/3/0; k 4: A 1/4/4 T 0/4/0");
}

TEST(a_dump_after_a_named_kernel_shows_it_and_takes_no_name) {
    for (int ticks = 3; ticks <= 4; ticks++) {
        {
            TIME_KERNEL("k");
            SPEND(A, ticks);
        }
        dumpAllTimers("k", true);
        HAS(printed(), format("%d ns        %d ns   100.0       1  Alpha\n", ticks, ticks));
    }
    SAME(finished(), "k 3: A 1/3/3; k 4: A 1/4/4");
}

TEST(a_dumped_kernel_is_shown_until_something_new_happens) {
    SPEND(A, 3);
    dumpAllTimers("k", true);
    const char *first = printed();
    tick(10);
    dumpAllTimers("k", true);
    SAME(printed(), first);
    ADD_COUNTER(N, 1);
    EQUAL(getTimerHits(TIMER_A), 0);
    SAME(finished(), "k 3: A 1/3/3; - 10: N=1");
}

TEST(an_idle_unnamed_kernel_has_no_record_and_a_named_one_has) {
    resetPerKernel();
    tick(5);
    resetPerKernel();
    beginKernel(NULL);
    endKernel();
    SAME(finished(), "unnamed 0:");
}

TEST(the_name_is_copied) {
    char name[] = "first";
    beginKernel(name);
    name[0] = 'w';
    endKernel();
    SAME(records(), "first 0:");
}

TEST(end_kernel_pairs_only_with_begin_kernel) {
    beginKernel("pair");
    tick(1);
    {
        TIME_KERNEL("scope");
        tick(2);
        endKernel();
        endKernel();
        tick(4);
    }
    SAME(finished(), "pair 1:; scope 6: unmatched=1");
}

TEST(what_is_open_at_the_end_is_recorded) {
    startTimer(TIMER_A);
    tick(1);
    beginKernel("k");
    tick(5);
    SAME(finished(), "k (unfinished) 5: A 0/5/5; - 1: A 1/1/1");
}

TEST(counters_are_signed_and_belong_to_their_kernel) {
    ADD_COUNTER(N, 1);
    {
        TIME_KERNEL("k");
        ADD_COUNTER(N, INT64_C(1) << 40);
        ADD_COUNTER(v, -3);
    }
    {
        TIME_KERNEL("zero");
        ADD_COUNTER(N, 2);
        ADD_COUNTER(N, -2);
    }
    SAME(finished(), "k 0: N=1099511627776 v=-3; zero 0:; - 0: N=1");
}

/* ---- The clock and the switch ---- */

TEST_EACH(a_clock_that_steps_back_gives_zero_and_a_fault, 2) {
    if (each)
        SPEND(A, 0);
    SPEND(A, -10);
    SAME(flat(), format("0: A %d/0/0 clock=1", 1 + each));
    SPEND(B, 3);
    EQUAL(getTimerTicks(TIMER_B), 3);
}

TEST(a_step_back_is_found_by_every_call) {
    for (int step = 0; step >= -1; step--) {
        TIME_SCOPE(T);
        tick(step);
        TIME_SCOPE(A);
        tick(step);
        TIME_NEXT(B);
        tick(step);
        startTimer(TIMER_C);
        tick(step);
        stopTimer(TIMER_C);
        tick(5);
    }
    SAME(flat(), "10: A 2/0/0 B 2/10/10 C 2/0/0 T 2/10/0 clock=4");
}

TEST(thirty_days_at_three_gigahertz_are_exact) {
    tks_set_clock(read_now, 3000000000);
    SPEND(A, INT64_C(3000000000) * 2592000);
    SAME(flat(), "2592000000000000: A 1/2592000000000000/2592000000000000");
    ck_assert(getTimerCounts(TIMER_A) == 2592000.0);
}

TEST(a_very_fast_clock_does_not_overflow) {
    tks_set_clock(read_now, INT64_C(1000000000000));
    SPEND(A, INT64_C(1500000000000));
    SAME(flat(), "1500000000: A 1/1500000000/1500000000");
}

TEST(while_off_nothing_starts_and_what_runs_still_stops) {
    {
        TIME_SCOPE(A);
        tick(1);
        enableTimers(false);
        tick(2);
        SPEND(B, 4);
    }
    startTimer(TIMER_C);
    beginKernel("skipped");
    ADD_COUNTER(N, 1);
    {
        TIME_KERNEL("skipped");
        TIME_FUNCTION();
    }
    enableTimers(true);
    tick(8);
    stopTimer(TIMER_C);
    endKernel();
    SAME(finished(), "- 15: A 1/7/7");
}

TEST(next_while_off_ends_its_own_scope_and_no_other) {
    {
        TIME_SCOPE(A);
        tick(1);
        enableTimers(false);
        TIME_NEXT(B);
        tick(2);
        enableTimers(true);
        TIME_NEXT(C);
        tick(4);
        enableTimers(false);
        {
            TIME_SCOPE(D);
            TIME_NEXT(B);
        }
        tick(8);
    }
    SAME(flat(), "15: A 1/1/1 C 1/12/12");
}

TEST(output_time_goes_to_no_timer_and_no_kernel) {
    tks_table *other = tks_new_table("other");
    tks_start(other, tks_new_timer(other, "X"));
    tks_on_text(slow_text, NULL);
    TIME_SCOPE(A);
    tick(1);
    dumpAllTimers(NULL, true);
    dumpProcessTimers();
    tick(2);
    SAME(flat(), "3: A 1/3/3");
    SAME(profile_of(other, 0), "- 3: X 1/3/3");
}
