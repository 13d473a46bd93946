/* Which waiting is set apart, and from which timers. Times are in milliseconds. */
#include "made_up.h"

#include "../../../src/cli/analysis/summary.h"

#define MS UINT64_C(1000000)
#define AT(ms) .scope_ps = 1, .start_ns = (1000000 + (uint64_t)(ms)) * MS

static void busy_child(int pid, int ppid, int start_ms, int length_ms) {
    pass("CHILD", length_ms * (double)MS);
    on_processor(length_ms * (double)MS);
    END_RECORD(.name = "f", .pid = pid, .ppid = ppid, AT(start_ms));
}

static waiting waiting_in_all(void) {
    const selection *input = select_all();
    return waiting_in_section(input, &input->sections.at[0]);
}

static void put_ms(tks_text *text, uint64_t ns) {
    tks_put_uint(text, ns / MS);
}

static void assert_apart(const char *timers, const char *times) {
    report result = summarise(select_all(), 0);
    ASSERT_TIMERS(result.timers_apart, .sum.timer, timers);
    ASSERT_COLUMN(result.timers_apart, .sum.self_ns, times, put_ms);
    free_report(&result);
}

/* ---- How much ---- */

START_TEST(only_the_time_of_the_child_is_set_apart) {
    busy_child(2, 1, 105, 40);
    pass("PARSE", 100 * MS);
    pass("WAIT", 50 * MS);
    on_processor(100 * MS);
    END_RECORD(.name = "a.c", AT(0));
    assert_apart("WAIT", "40");
    report result = summarise(select_all(), 5);
    ASSERT_COLUMN(result.timers, .sum.self_ns, "100 40 10", put_ms);
    ASSERT_COLUMN(result.sections.at[0].slowest, .ns, "110 40", put_ms);
    ck_assert_uint_eq(result.sections.at[0].waiting.other_ns, 10 * MS);
    free_report(&result);
}

START_TEST(a_parent_that_works_beside_its_child_loses_nothing) {
    busy_child(2, 1, 10, 40);
    pass("PARSE", 100 * MS);
    on_processor(100 * MS);
    END_RECORD(.name = "a.c", .children_ns = 40 * MS, AT(0));
    ck_assert_uint_eq(waiting_in_all().child_ns, 0);
}

START_TEST(children_that_run_together_count_once) {
    busy_child(2, 1, 10, 40);
    busy_child(3, 1, 20, 40);
    busy_child(4, 1, 25, 5);
    busy_child(5, 1, 90, 30);
    pass("WAIT", 100 * MS);
    on_processor(0);
    END_RECORD(.name = "a.c", AT(0));
    assert_apart("WAIT", "60");
}

START_TEST(a_wait_is_put_down_to_the_kernel_that_was_current) {
    busy_child(2, 1, 20, 40);
    pass("WAIT", 50 * MS);
    on_processor(0);
    END_RECORD(.name = "inner", .seq = 2, .outer_seq = 1, AT(15));
    pass("READ", 30 * MS);
    on_processor(0);
    END_RECORD(.name = "outer", .seq = 1, AT(0));
    pass("SLEEP", 30 * MS);
    on_processor(0);
    END_RECORD(AT(0));
    assert_apart("WAIT", "40");
}

/* ---- Whose child ---- */

static const struct {
    int ppid, start_ms, reaped_ms, run, apart_ms;
} strangers[] = {
    {50, 10, 40, 0, 40}, /* behind a shell */
    {9, 10, 40, 0, 0},   /* a sibling */
    {50, 70, 40, 0, 0},  /* it outlives the parent */
    {50, 110, 40, 0, 0}, /* it begins after the parent */
    {50, 10, 1, 0, 0},   /* the parent's children did too little */
    {50, 10, 0, 0, 0},   /* the parent had none */
    {50, 10, 40, 1, 0},  /* of another run */
};

START_TEST(a_child_is_found_behind_a_shell) {
    busy_child(2, strangers[_i].ppid, strangers[_i].start_ms, 40);
    pass("WAIT", 100 * MS);
    on_processor(0);
    END_RECORD(.name = "a.c", .ppid = 9, .run = strangers[_i].run, AT(0),
               .children_ns = (uint64_t)strangers[_i].reaped_ms * MS);
    ck_assert_int_eq(waiting_in_all().child_ns / MS, strangers[_i].apart_ms);
}

START_TEST(a_pid_from_another_machine_is_no_parent) {
    busy_child(2, 1, 10, 40);
    pass("WAIT", 100 * MS);
    on_processor(0);
    END_RECORD(.name = "a.c", .host = "elsewhere", AT(0));
    ck_assert_uint_eq(waiting_in_all().child_ns, 0);
}

START_TEST(a_parent_is_found_among_the_holders_of_its_pid) {
    for (int start = 10000; start <= 50000; start += 20000) {
        phrase holder = numbered("P", start);
        pass(holder.text, 50 * MS);
        on_processor(0);
        END_RECORD(.process = holder.text, AT(start));
    }
    busy_child(2, 1, 30005, 40);
    busy_child(3, 1, 90000, 40);
    assert_apart("P30000", "40");
}

/* ---- From which timers ---- */

START_TEST(a_wait_too_long_for_one_timer_comes_out_of_several) {
    busy_child(2, 1, 0, 85);
    pass("COMPILE", 50 * MS);
    pass("PLAN", 2 * MS);
    unaccounted(30 * MS);
    pass("LINK", 10 * MS);
    on_processor(2 * MS);
    END_RECORD(.name = "a.c", AT(0));
    assert_apart("COMPILE LINK", "50 5");
}

/* ---- Idle threads ---- */

START_TEST(only_time_outside_kernels_and_timers_is_idle) {
    unaccounted(20 * MS);
    on_processor(0);
    END_RECORD(.name = "sleeps in a kernel");
    pass("READ", 50 * MS);
    unaccounted(7 * MS);
    on_processor(0);
    END_RECORD(.thread = 2);
    unaccounted(100 * MS);
    on_processor(70 * MS);
    END_RECORD(.thread = 3);
    waiting found = waiting_in_all();
    ck_assert_uint_eq(found.idle_ns, 37 * MS);
    ck_assert_uint_eq(found.other_ns, 70 * MS);
    ck_assert_uint_eq(found.net_ns, 140 * MS);
}

START_TEST(a_wait_for_a_child_is_not_also_idle) {
    busy_child(2, 1, 10, 40);
    unaccounted(100 * MS);
    on_processor(5 * MS);
    END_RECORD(AT(0));
    waiting found = waiting_in_all();
    ck_assert_uint_eq(found.child_ns, 40 * MS);
    ck_assert_uint_eq(found.idle_ns, 55 * MS);
}

/* ---- Logs without processor time ---- */

START_TEST(without_processor_time_a_kernel_waited_while_its_child_ran) {
    busy_child(2, 1, 10, 40);
    pass("WAIT", 50 * MS);
    END_RECORD(.name = "waits", .children_ns = 1, AT(5));
    pass("PARSE", 50 * MS);
    END_RECORD(.name = "later", .children_ns = 1, AT(55));
    assert_apart("WAIT", "40");
    ck_assert(waiting_in_all().is_unmeasured);
}

START_TEST(without_processor_time_a_parent_that_reaped_nothing_is_only_doubted) {
    busy_child(2, 1, 10, 40);
    pass("PARSE", 50 * MS);
    END_RECORD(.name = "a.c", AT(5));
    ck_assert_uint_eq(waiting_in_all().child_ns, 0);
    ck_assert(waiting_in_all().is_unmeasured);
}

START_TEST(without_a_time_of_day_a_child_is_still_set_apart_once) {
    pass("CHILD", 40 * MS);
    END_RECORD(.name = "f", .pid = 2, .ppid = 1);
    for (int i = 0; i < 2; i++) {
        pass(numbered("P", i).text, 50 * MS);
        END_RECORD(.name = "a.c", .children_ns = 1);
    }
    assert_apart("P0", "40");
}

int main(void) {
    TCase *cases = new_cases("waiting");
    tcase_add_test(cases, only_the_time_of_the_child_is_set_apart);
    tcase_add_test(cases, a_parent_that_works_beside_its_child_loses_nothing);
    tcase_add_test(cases, children_that_run_together_count_once);
    tcase_add_test(cases, a_wait_is_put_down_to_the_kernel_that_was_current);
    tcase_add_loop_test(cases, a_child_is_found_behind_a_shell, 0, COUNT_OF(strangers));
    tcase_add_test(cases, a_pid_from_another_machine_is_no_parent);
    tcase_add_test(cases, a_parent_is_found_among_the_holders_of_its_pid);
    tcase_add_test(cases, a_wait_too_long_for_one_timer_comes_out_of_several);
    tcase_add_test(cases, only_time_outside_kernels_and_timers_is_idle);
    tcase_add_test(cases, a_wait_for_a_child_is_not_also_idle);
    tcase_add_test(cases, without_processor_time_a_kernel_waited_while_its_child_ran);
    tcase_add_test(cases, without_processor_time_a_parent_that_reaped_nothing_is_only_doubted);
    tcase_add_test(cases, without_a_time_of_day_a_child_is_still_set_apart_once);
    return run_cases("waiting", cases);
}
