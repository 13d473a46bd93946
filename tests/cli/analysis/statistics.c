/* The statistics, against closed forms and sums done by hand. */
#include "../../../src/cli/analysis/statistics.h"

#include "../../run_suite.h"

START_TEST(t_agrees_with_its_closed_forms) {
    for (int step = -8; step < 30; step++) {
        double t = pow(1.5, step);
        ck_assert_double_eq_tol(t_tails(t, 1) / (2 * atan(1 / t) / M_PI), 1, 1e-9);
        double root = sqrt(2 + t * t);
        ck_assert_double_eq_tol(t_tails(-t, 2) / (2 / (root * (root + t))), 1, 1e-9);
    }
    ck_assert_double_eq_tol(t_tails(3, 1e6), erfc(3 / sqrt(2)), 1e-6);
    ck_assert_double_eq_tol(t_critical(0.05, 18), 2.101, 1e-3);
}

START_TEST(quantiles_are_those_of_the_sorted_values) {
    double values[101];
    for (size_t stride = 1; stride < 101; stride++) {
        for (size_t i = 0; i < 101; i++)
            values[i] = (double)(i * stride % 101);
        ck_assert_double_eq(median(values, 101), 50);
        ck_assert_double_eq(percentile(values, 101, 95), 95);
        ck_assert_double_eq(percentile(values, 101, 100), 100);
    }
    ck_assert_double_eq(median((double[]){7, 1, 7, 2}, 4), 4.5);
    ck_assert_double_eq(median(NULL, 0), 0);
}

/* Each pivot is the least value left, so selection runs out of rounds. */
START_TEST(an_unlucky_order_still_gives_the_median) {
    enum { COUNT = 1001, MIDDLE = COUNT / 2 };
    double values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = i < MIDDLE ? i + 1 : i;
    values[MIDDLE] = 0;
    ck_assert_double_eq(median(values, COUNT), MIDDLE);
}

START_TEST(too_little_data_gives_no_error) {
    estimate one = trimmed_mean((double[]){3}, 1), none = trimmed_mean(NULL, 0);
    ck_assert_double_eq(one.value, 3);
    ck_assert_double_nan(margin(difference((estimate){1, 1, 5}, none)));
    ck_assert_double_eq(p_value(difference((estimate){1, 0, 5}, (estimate){2, 0, 5})), 0);
    ck_assert_double_eq(t_tails(0, 5), 1);
}

START_TEST(a_slope_comes_with_its_error) {
    estimate e = slope((point[]){{0, 0}, {1, 2}, {2, 2}, {3, 4}}, 4);
    ck_assert_double_eq_tol(e.value, 1.2, 1e-12);
    ck_assert_double_eq_tol(e.error, sqrt(0.8 / 2 / 5), 1e-12);
    ck_assert_double_eq(e.freedom, 2);
}

START_TEST(one_wild_value_in_eight_changes_nothing) {
    estimate e = trimmed_mean((double[]){1000, 1, 2, 3, 4, 5, 6, 7}, 8);
    ck_assert_double_eq_tol(e.value, 4.5, 1e-12);
    ck_assert_double_eq_tol(e.error, 1, 1e-12);
    ck_assert_double_eq(e.freedom, 5);
}

START_TEST(a_difference_has_welchs_freedom) {
    estimate e = difference((estimate){1, 3, 9}, (estimate){11, 4, 4});
    ck_assert_double_eq(e.value, 10);
    ck_assert_double_eq(e.error, 5);
    ck_assert_double_eq_tol(e.freedom, 625.0 / 73, 1e-12);
    ck_assert_double_eq(p_value(difference((estimate){1, 0, 0}, e)), 1);
}

START_TEST(each_value_gets_the_median_of_the_others) {
    double medians[5];
    medians_of_others((const double[]){9, 1, 4, 2, 8}, 5, medians);
    const double of_five[] = {3, 6, 5, 6, 3};
    ck_assert_mem_eq(medians, of_five, sizeof of_five);
    medians_of_others((const double[]){7, 2, 2, 5}, 4, medians);
    const double of_four[] = {2, 5, 5, 2};
    ck_assert_mem_eq(medians, of_four, sizeof of_four);
}

/* The lines are y = 2x and y = 2x + 5. The residuals are 1, -2, 1 about each, so the variance is
 * 12 / 3, and the leverage is 1/3 + 1/3 + 1/4. */
START_TEST(parallel_lines_differ_by_their_offset) {
    weighted_point a[] = {{0, 1, 7}, {1, 0, 7}, {2, 5, 7}};
    weighted_point b[] = {{1, 8, 7}, {2, 7, 7}, {3, 12, 7}};
    weighted_points lower = {.at = a, .count = 3}, upper = {.at = b, .count = 3};
    estimate e = difference_at_equal_x(&lower, &upper, 0);
    ck_assert_double_eq_tol(e.value, 5, 1e-9);
    ck_assert_double_eq_tol(e.error, sqrt(4 * 11.0 / 12), 1e-9);
    ck_assert_double_eq(e.freedom, 3);
    upper.count = 1;
    ck_assert_double_eq(difference_at_equal_x(&lower, &upper, 0).freedom, 0);
}

int main(void) {
    Suite *suite = suite_create("statistics");
    TCase *cases = tcase_create("statistics");
    tcase_add_test(cases, each_value_gets_the_median_of_the_others);
    tcase_add_test(cases, parallel_lines_differ_by_their_offset);
    tcase_add_test(cases, t_agrees_with_its_closed_forms);
    tcase_add_test(cases, quantiles_are_those_of_the_sorted_values);
    tcase_add_test(cases, an_unlucky_order_still_gives_the_median);
    tcase_add_test(cases, too_little_data_gives_no_error);
    tcase_add_test(cases, a_slope_comes_with_its_error);
    tcase_add_test(cases, one_wild_value_in_eight_changes_nothing);
    tcase_add_test(cases, a_difference_has_welchs_freedom);
    suite_add_tcase(suite, cases);
    return run_suite(suite);
}
