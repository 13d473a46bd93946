/* The exponents that `scaling` finds, and its verdicts on them. */
#include "made_up.h"

#include "../../../src/cli/analysis/scaling.h"

static void end_kernel(int number, double size) {
    END_RECORD(.name = numbered("k", number).text, .size = (int)size);
}

/* For a log with one timer. */
static scaling_row only_row(void) {
    scaling found = measure_scaling(select_by_size());
    ck_assert_uint_eq(found.rows.count, 1);
    scaling_row row = found.rows.at[0];
    free_scaling(&found);
    return row;
}

static const struct {
    double exponent;
    growth_verdict verdict;
} powers[] = {{0, SUBLINEAR}, {0.5, SUBLINEAR}, {1, LINEAR}, {1.5, SUPERLINEAR}, {3, SUPERLINEAR}};

START_TEST(a_power_is_found_through_noise) {
    for (int i = 0; i < 100; i++) {
        double n = floor(10 * pow(1.05, i));
        pass("A", jitter(900 * pow(n, powers[_i].exponent)));
        end_kernel(i, n);
    }
    scaling_row row = only_row();
    ck_assert_double_eq_tol(row.exponent, powers[_i].exponent, 0.03);
    ck_assert_int_eq(row.growth.verdict, powers[_i].verdict);
}

START_TEST(one_slow_kernel_at_the_large_end_is_no_quadratic) {
    for (int i = 0; i < 30; i++) {
        double n = floor(10 * pow(1.3, i));
        pass("A", jitter(900 * n) * (i == 29 ? 4 : 1));
        end_kernel(i, n);
    }
    ck_assert_int_eq(only_row().growth.verdict, LINEAR);
}

START_TEST(noise_at_the_large_end_makes_no_linear_pass_steep) {
    static const double noise[] = {0.8, 0.98, 0.92, 1.2, 1.25};
    for (int i = 0; i < 55; i++) {
        pass("A", 900 * (10 + i));
        end_kernel(i, 10 + i);
    }
    for (int i = 0; i < 5; i++) {
        double n = floor(1000 * pow(1.5, i));
        pass("A", 900 * n * noise[i]);
        end_kernel(55 + i, n);
    }
    scaling_row row = only_row();
    ASSERT_BETWEEN(row.growth.large_end.low, 1.03, 1.12);
    ASSERT_BETWEEN(row.exponent, 0.98, 1.03);
    ck_assert_int_eq(row.growth.verdict, LINEAR);
}

START_TEST(an_unfinished_kernel_is_left_out_of_a_fit) {
    for (int n = 1; n <= 9; n++) {
        pass("A", 100 * n);
        end_kernel(n, n);
    }
    pass("A", 1);
    END_RECORD(.name = "cut", .size = 1000, .unfinished = true);
    ck_assert_double_eq_tol(only_row().exponent, 1, 1e-6);
}

int main(void) {
    TCase *cases = new_cases("growth");
    tcase_add_loop_test(cases, a_power_is_found_through_noise, 0, COUNT_OF(powers));
    tcase_add_test(cases, one_slow_kernel_at_the_large_end_is_no_quadratic);
    tcase_add_test(cases, noise_at_the_large_end_makes_no_linear_pass_steep);
    tcase_add_test(cases, an_unfinished_kernel_is_left_out_of_a_fit);
    return run_cases("growth", cases);
}
