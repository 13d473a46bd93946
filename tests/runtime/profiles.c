/* Getters, profiles, and timers and tables that are made at run time. */
#include "support.h"

TEST(getters_give_the_current_kernels_flat_figures) {
    tks_set_clock(read_now, 1000);
    SPEND(A, 1);
    TIME_KERNEL("k");
    SPEND(A, 500);
    SPEND(A, 1000);
    EQUAL(getTotalTimers(), 5);
    SAME(getTimerName(TIMER_A), "Alpha");
    SAME(getTimerName(TIMER_T), "Whole");
    EQUAL(getTimerHits(TIMER_A), 2);
    EQUAL(getTimerTicks(TIMER_A), 1500);
    EQUAL(tks_read(TKS_TABLE, TIMER_A, TKS_READ_NS), 1500000000);
    ck_assert(getTimerCounts(TIMER_A) == 1.5);
    EQUAL(getTimerHits(TIMER_B), 0);
}

TEST(getters_give_nothing_for_no_timer) {
    SPEND(A, 1);
    const int ids[] = {NUM_TIMERS, -1, 1000};
    for (int i = 0; i < COUNT_OF(ids); i++) {
        SAME(getTimerName(ids[i]), "");
        EQUAL(getTimerHits(ids[i]) + getTimerTicks(ids[i]), 0);
    }
    EQUAL(tks_read(TKS_TABLE, TIMER_A, 99), 0);
}

/* ---- Timers with no line in the list ---- */

static void lower_switches(void) {
    TIME_FUNCTION();
    tick(1);
    TIME_SECTION("jump tables");
    tick(2);
}

TEST(functions_and_sections_are_timers) {
    lower_switches();
    lower_switches();
    SAME(flat(), "6: jump tables 2/4/4 lower_switches 2/6/2");
    EQUAL(getTimerHits(createNewTimer("jump tables")), 2);
}

TEST(a_call_site_works_again_after_a_release) {
    lower_switches();
    tks_release();
    use_test_clock();
    createNewTimer("takes the first id");
    lower_switches();
    SAME(flat(), "3: jump tables 1/2/2 lower_switches 1/3/1");
}

TEST(the_same_name_gives_the_same_id_above_the_list) {
    int x = createNewTimer("x"), y = createNewTimer("y");
    ck_assert(x > NUM_TIMERS && y > NUM_TIMERS && x != y);
    EQUAL(createNewTimer("x"), x);
    SAME(getTimerName(y), "y");
    EQUAL(getTotalTimers(), NUM_TIMERS);
    EQUAL(createNewTimer(NULL), NUM_TIMERS);
}

TEST(new_timers_do_not_disturb_running_ones) {
    TIME_SCOPE(A);
    for (int i = 0; i < 200; i++) {
        TIME_SCOPE_ID(createNewTimer(format("t%d", i)));
        tick(1);
    }
    EQUAL(getTimerTicks(TIMER_A), 200);
    EQUAL(getTimerTicks(createNewTimer("t0")), 1);
}

TEST(a_name_that_is_a_listed_id_or_empty_gets_a_row_of_its_own) {
    SPEND(A, 1);
    TIME_SCOPE_ID(createNewTimer("A"));
    TIME_SCOPE_ID(createNewTimer(""));
    tick(2);
    SAME(flat(), "3: (empty) 1/2/2 A (2) 1/2/0 A 1/1/1");
}

/* ---- Profiles ---- */

TEST(a_profile_spans_kernels_until_it_is_cleared) {
    for (int i = 0; i < 3; i++) {
        TIME_KERNEL("k");
        SPEND(A, 2);
        ADD_COUNTER(N, -1);
    }
    SAME(profile_of(TKS_TABLE, TKS_CLEAR), "- 6: A 3/6/6 N=-3");
    SAME(flat(), "0:");
    SPEND(B, 1);
    SAME(flat(), "1: B 1/1/1");
}

TEST(clearing_inside_a_scope_touches_no_record) {
    {
        TIME_SCOPE(A);
        tick(3);
        const tks_profile *profile;
        EQUAL(getCompileTimeProfile(&profile, true), TKS_OK);
        tick(4);
        SAME(describe(profile), "- 3: A 1/3/3");
        SAME(profile->entries[0].label, "Alpha");
        EQUAL(profile->entries[0].marks, TKS_RUNNING);
        tks_free_profile(profile);
    }
    SAME(flat(), "4: A 0/4/4");
    EQUAL(getTimerTicks(TIMER_A), 7);
    SAME(finished(), "- 7: A 1/7/7");
}

TEST(a_timer_that_has_not_run_since_a_clear_has_no_entry) {
    startTimer(TIMER_B);
    startTimer(TIMER_A);
    tick(5);
    profile_of(TKS_TABLE, TKS_CLEAR);
    stopTimer(TIMER_B); /* which moves A to another path */
    stopTimer(TIMER_A);
    SAME(flat(), "0:");
}

TEST(recursion_is_marked_again_only_if_it_happens_again) {
    for (int round = 0; round < 3; round++) {
        TIME_SCOPE(A);
        if (round < 2)
            SPEND(A, 1);
        const tks_profile *profile;
        getCompileTimeProfile(&profile, true);
        EQUAL(profile->entries[0].marks & TKS_RECURSIVE, round < 2 ? TKS_RECURSIVE : 0);
        tks_free_profile(profile);
    }
}

static void *take_a_profile(void *profile) {
    TIME_SCOPE_ID(createNewTimer(repeat('n', 3000)));
    tick(5);
    ADD_COUNTER(N, 2);
    stopTimer(TIMER_B);
    getCompileTimeProfile(profile, false);
    return NULL;
}

TEST(a_profile_outlives_its_thread_and_the_library) {
    const tks_profile *profile;
    on_a_thread(take_a_profile, &profile);
    tks_release();
    SAME(describe(profile), format("- 5: %s 1/5/5 N=2 unmatched=1", repeat('n', 3000)));
    SAME(profile->table, "timers");
    EQUAL(profile->size, sizeof *profile);
    tks_free_profile(profile);
}

TEST(a_null_argument_is_an_error_code) {
    const tks_profile *profile = &(tks_profile){0};
    EQUAL(getCompileTimeProfile(NULL, false), TKS_BAD_ARGUMENT);
    EQUAL(tks_get_profile(NULL, &profile, 0), TKS_BAD_ARGUMENT);
    ck_assert(!profile);
    EQUAL(tks_profile_text(NULL, 0, NULL, 0), 0);
    tks_free_profile(NULL);
}

TEST(a_profiles_text_is_cut_as_snprintf_cuts) {
    SPEND(A, 5);
    const tks_profile *profile;
    getCompileTimeProfile(&profile, false);
    char whole[500], part[8];
    size_t length = tks_profile_text(profile, 0, NULL, 0);
    EQUAL(tks_profile_text(profile, 0, whole, sizeof whole), length);
    EQUAL(strlen(whole), length);
    HAS(whole, "5 ns        5 ns   100.0       1  Alpha\n");
    EQUAL(tks_profile_text(profile, TKS_FLAT, part, sizeof part), length);
    SAME(part, "thread:");
    tks_free_profile(profile);
}

/* ---- Tables made at run time ---- */

TEST(tables_are_independent) {
    tks_table *passes = tks_new_table("passes"), *functions = tks_new_table("functions");
    ck_assert(passes != functions && tks_new_table("passes") == passes);
    int parse = tks_new_timer(passes, "parse"), f = tks_new_timer(functions, "f");
    tks_start(passes, parse);
    tks_start(functions, f);
    tick(1);
    {
        TIME_SCOPE(A);
        tks_stop(passes, parse);
        tick(2);
        tks_stop(functions, f);
        tick(4);
    }
    SAME(profile_of(passes, 0), "- 7: parse 1/1/1");
    SAME(profile_of(functions, 0), "- 7: f 1/3/3");
    SAME(flat(), "6: A 1/6/6");
}

TEST(scopes_of_two_tables_may_alternate) {
    tks_table *other = tks_new_table("other");
    for (int i = 0; i < 3; i++) {
        TIME_SCOPE(A);
        tks_scope scope = tks_enter(other, tks_new_timer(other, "x"));
        SPEND(B, 1);
        tks_leave(scope);
        tick(2);
    }
    SAME(flat(), "9: A 3/9/6 B 3/3/3");
    SAME(profile_of(other, 0), "- 9: x 3/3/3");
}

TEST(a_table_that_is_loaded_again_goes_on_unless_it_has_changed) {
    static const tks_def one[] = {{"X", "x"}, {NULL, NULL}}, other[] = {{"X", "y"}, {NULL, NULL}};
    static const tks_def longer[] = {{"X", "x"}, {"Z", "z"}, {NULL, NULL}};
    const tks_table loads[] = {
        {0, tks_abi_1, "plugin", one, NULL},   {0, tks_abi_1, "plugin", one, NULL},
        {0, tks_abi_1, "plugin", other, NULL}, {0, tks_abi_1, "plugin", longer, NULL},
        {0, tks_abi_1, "plugin", one, one},    {0, tks_abi_1, "renamed", one, NULL}};
    tks_table place, elsewhere = loads[0];
    for (int i = 0; i < COUNT_OF(loads); i++) {
        place = loads[i];
        tks_leave(tks_enter(&place, 0));
        EQUAL(tks_read(&place, 0, TKS_READ_CALLS), i == 1 ? 2 : 1);
    }
    EQUAL(tks_read(&elsewhere, 0, TKS_READ_CALLS), 2); /* one list is one table */
}

TEST(every_call_takes_a_null_table) {
    tks_table *none = tks_new_table(NULL);
    ck_assert(!none);
    SPEND(A, 1);
    static tks_site site;
    EQUAL(tks_enter(none, 0) | tks_enter_site(none, &site, "x") | tks_enter_kernel(none, "k"), 0);
    tks_next(none, 0);
    tks_start(none, 0);
    tks_stop(none, 0);
    tks_add(none, 0, 1);
    tks_begin_kernel(none, "k");
    tks_end_kernel(none);
    tks_reset(none, true);
    tks_unwind(none, tks_get_mark(none));
    tks_dump(none, "k", 0);
    tks_set_hooks(none, NULL, NULL, NULL);
    tks_run_hook(none, 0, NULL, TKS_BEFORE);
    tks_run_hook(none, 0, NULL, TKS_THROWN);
    EQUAL(tks_new_timer(none, "x") + tks_read(none, 0, TKS_READ_TICKS_PER_SECOND), 0);
    SAME(tks_label(none, 0), "");
    SAME(finished(), "- 1: A 1/1/1");
    SAME(printed(), "");
}

TEST(among_many_tables_a_running_timer_still_loses_no_time_and_gains_no_output) {
    tks_on_text(slow_text, NULL);
    tks_table *idle = tks_new_table("idle");
    int id = tks_new_timer(idle, "x");
    tks_leave(tks_enter(idle, id));
    TIME_SCOPE(T);
    for (int i = 0; i < 100; i++) {
        tick(1);
        tks_dump(tks_new_table(format("table %d", i)), NULL, 0);
    }
    tks_scope scope = tks_enter(idle, id);
    tick(3);
    tks_leave(scope);
    EQUAL(getTimerTicks(TIMER_T), 103);
    EQUAL(tks_read(idle, id, TKS_READ_TICKS), 3);
}
