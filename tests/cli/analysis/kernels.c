/* How records become kernels: joining, nesting, rolling up, and setting spawners apart. */
#include "made_up.h"

#include "../../../src/cli/analysis/lookup.h"
#include "../../../src/cli/analysis/profile.h"

static const uint64_t second = 1000000000;

/* The named kernels' times, slowest first. */
static void assert_times(const selection *input, const char *expected) {
    kernel_list kernels = look_up_kernels(input, NULL);
    ASSERT_NUMBERS(kernels, ->wall_ns, expected);
    free(kernels.at);
}

static void assert_timers_in(const selection *input, size_t section_index, const char *expected) {
    ck_assert_uint_lt(section_index, input->sections.count);
    profile sum = profile_section(input, &input->sections.at[section_index]);
    ASSERT_TIMERS(sum.timers, .timer, expected);
    free_profile(&sum);
}

/* ---- Joining ---- */

START_TEST(a_name_alone_joins_nothing) {
    pass("PARSE", 10);
    END_RECORD(.name = "main", .size = 5);
    pass("EMIT", 20);
    END_RECORD(.name = "main", .pid = 2);
    pass("PARSE", 40);
    END_RECORD(.name = "main", .process = "another with that pid");
    assert_times(select_all(), "40 20 10");
}

enum { SPILLS_FIRST, SIZE_FIRST, COUNTER_ORDERS };

static void parse_with_spills(int order) {
    pass("PARSE", 10);
    if (order == SPILLS_FIRST)
        count("SPILLS", 1);
    count("N", 5);
    if (order == SIZE_FIRST)
        count("SPILLS", 1);
    END_RECORD(.name = "main");
}

START_TEST(a_counter_that_the_second_lacks_joins_no_kernels) {
    parse_with_spills(_i);
    pass("PARSE", 10);
    END_RECORD(.name = "main", .size = 7);
    assert_times(select_all(), "10 10");
}

START_TEST(a_counter_that_the_first_lacks_joins_no_kernels) {
    pass("PARSE", 10);
    count("SPILLS", 0);
    END_RECORD(.name = "main", .size = 7);
    parse_with_spills(_i);
    assert_times(select_all(), "10 10");
}

START_TEST(a_counter_that_both_have_parts_no_stretches) {
    parse_with_spills(_i);
    pass("EMIT", 10);
    count("SPILLS", 2);
    END_RECORD(.name = "main");
    assert_times(select_all(), "20");
}

/* P parses and E emits the first or the second kernel. */
static const char *const stretch_orders[] = {"P1E1P2E2", "P1P2E1E2", "E1P1E2P2"};

START_TEST(records_with_sizes_of_their_own_stay_apart) {
    for (const char *step = stretch_orders[_i]; *step; step += 2) {
        int which = step[1] - '0';
        if (step[0] == 'P') {
            pass("PARSE", 100 * which);
            count("N", which);
        } else {
            pass("EMIT", 10 * which);
        }
        END_RECORD(.name = "overloaded");
    }
    assert_times(select_by_size(), "220 110");
}

START_TEST(stretches_that_do_not_pair_up_join_the_latest_size) {
    static const int sizes[] = {0, 1, 0, 0, 2};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        pass("A", pow(10, (double)i + 1));
        END_RECORD(.name = "f", .size = sizes[i]);
    }
    assert_times(select_all(), "100000 11110");
}

/* ---- Nesting ---- */

START_TEST(stretches_join_inside_an_outer_kernel_that_is_in_stretches) {
    for (int seq = 1; seq <= 3; seq += 2) {
        pass("A", 10);
        END_RECORD(.name = "f", .seq = seq + 1, .outer = "a.c", .outer_seq = seq);
        pass("A", 1);
        END_RECORD(.name = "a.c", .seq = seq);
    }
    assert_times(select_all(), "20 2");
}

START_TEST(nesting_is_known_by_name_where_there_is_no_sequence) {
    pass("A", 10);
    END_RECORD(.name = "f", .size = 2, .outer = "a.c");
    pass("A", 1);
    END_RECORD(.name = "a.c");
    pass("A", 500);
    END_RECORD(.name = "f", .outer = "killed.c");
    const selection *input = select_with((selection_rules){.wanted.roll_up = true});
    ASSERT_NAMES(input->sections.at[0].kernels, ->name, "a.c f");
    ASSERT_NUMBERS(input->sections.at[0].kernels, ->wall_ns, "11 500");
}

/* ---- Spawners ---- */

START_TEST(a_driver_is_known_by_its_childrens_time) {
    pass("WAIT", 50);
    END_RECORD(.name = "a.c", .children_ns = 9);
    pass("PARSE", 40);
    END_RECORD(.name = "f", .pid = 2);
    assert_timers_in(select_all(), 0, "PARSE");
}

START_TEST(a_driver_is_known_as_its_childs_parent) {
    pass("WAIT", 50);
    END_RECORD(.name = "a.c");
    pass("PARSE", 40);
    END_RECORD(.name = "f", .pid = 2, .ppid = 1);
    assert_timers_in(select_all(), 0, "PARSE");
}

START_TEST(a_pid_from_another_machine_or_time_is_no_parent) {
    pass("A", 50);
    END_RECORD(.name = "a", .host = "x", .scope_ps = 1, .start_ns = second);
    pass("A", 50);
    END_RECORD(.name = "b", .pid = 2, .ppid = 1, .host = "y", .scope_ps = 1, .start_ns = second);
    pass("A", 50);
    END_RECORD(.name = "c", .pid = 3, .ppid = 1, .host = "x", .scope_ps = 1,
               .start_ns = 9 * second);
    ASSERT_NAMES(select_all()->sections.at[0].kernels, ->name, "a b c");
}

START_TEST(a_parent_is_found_among_the_holders_of_its_pid) {
    for (int start = 10; start <= 50; start += 20) {
        phrase holder = numbered("P", start);
        pass(holder.text, 50);
        END_RECORD(.process = holder.text, .scope_ps = 1, .start_ns = start * second);
    }
    pass("CHILD", 40);
    END_RECORD(.name = "f", .pid = 2, .ppid = 1, .scope_ps = 1, .start_ns = 30 * second);
    const selection *input = select_all();
    ck_assert_uint_eq(input->main_sections, 1);
    assert_timers_in(input, 1, "P30");
}

int main(void) {
    TCase *cases = new_cases("kernels");
    tcase_add_test(cases, a_name_alone_joins_nothing);
    tcase_add_loop_test(cases, a_counter_that_the_second_lacks_joins_no_kernels, 0, COUNTER_ORDERS);
    tcase_add_loop_test(cases, a_counter_that_the_first_lacks_joins_no_kernels, 0, COUNTER_ORDERS);
    tcase_add_loop_test(cases, a_counter_that_both_have_parts_no_stretches, 0, COUNTER_ORDERS);
    tcase_add_loop_test(cases, records_with_sizes_of_their_own_stay_apart, 0,
                        COUNT_OF(stretch_orders));
    tcase_add_test(cases, stretches_that_do_not_pair_up_join_the_latest_size);
    tcase_add_test(cases, stretches_join_inside_an_outer_kernel_that_is_in_stretches);
    tcase_add_test(cases, nesting_is_known_by_name_where_there_is_no_sequence);
    tcase_add_test(cases, a_driver_is_known_by_its_childrens_time);
    tcase_add_test(cases, a_driver_is_known_as_its_childs_parent);
    tcase_add_test(cases, a_pid_from_another_machine_or_time_is_no_parent);
    tcase_add_test(cases, a_parent_is_found_among_the_holders_of_its_pid);
    return run_cases("kernels", cases);
}
