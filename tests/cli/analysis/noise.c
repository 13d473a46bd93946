/* How often diff is wrong on real noise. Each file in tests/cli/noise holds 30 runs of one
 * unchanged example compiler, on two cores that it shared with two busy loops and a build. A row is
 * a kernel in a run, and a cell is a pass's self time in nanoseconds.
 *
 * Each try draws ten runs for each side, and multiplies the new side's passes. COMPARISONS in the
 * environment sets how many tries are made. */
#include "../reading.h"

#include "../../../src/cli/analysis/compare.h"
#include "../../run_suite.h"

enum { RECORDED_RUNS = 30, RUNS = 10, MOST_KERNELS = 60, MOST_PASSES = 30 };

static const char *const recordings[] = {"tests/cli/noise/kc.csv", "tests/cli/noise/glsl.csv"};

static struct {
    double ns[RECORDED_RUNS][MOST_KERNELS][MOST_PASSES];
    int kernels, passes;
} noise;

static void read_row(char *line) {
    char *at;
    long run = strtol(line, &at, 10);
    noise.kernels = (int)strtol(at + strlen(",k"), &at, 10);
    for (noise.passes = 0; *at == ','; noise.passes++)
        noise.ns[run - 1][noise.kernels - 1][noise.passes] = strtod(at + 1, &at);
}

static void read_recording(const char *path) {
    FILE *file = fopen(path, "r");
    ck_assert_ptr_nonnull(file);
    char line[1000];
    ck_assert_ptr_nonnull(fgets(line, sizeof line, file)); /* the headings */
    while (fgets(line, sizeof line, file))
        read_row(line);
    fclose(file);
}

/* Those that every kernel runs, and that have over 4% of the time. */
static index_list large_passes(void) {
    double sums[MOST_PASSES] = {0}, all = 0;
    for (int run = 0; run < RECORDED_RUNS; run++) {
        for (int k = 0; k < noise.kernels; k++) {
            for (int p = 0; p < noise.passes; p++) {
                sums[p] += noise.ns[run][k][p];
                all += noise.ns[run][k][p];
            }
        }
    }
    index_list large = {0};
    for (int p = 0; p < noise.passes; p++)
        if (sums[p] > 0.04 * all && noise.ns[0][noise.kernels - 1][p] > 0)
            PUSH(large, (size_t)p);
    return large;
}

static void shuffle(int runs[RECORDED_RUNS]) {
    static uint64_t state = 1;
    for (int i = 0; i < RECORDED_RUNS; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        int other = (int)((state >> 33) % (uint64_t)(i + 1));
        runs[i] = runs[other];
        runs[other] = i;
    }
}

typedef struct scenario {
    double one, others; /* what the change multiplies one large pass by, and the rest */
    double threshold;
} scenario;

static void put_run(FILE *log, int run, const scenario *s, size_t chosen) {
    for (int k = 0; k < noise.kernels; k++) {
        fprintf(log, "{\"v\":1,\"kernel\":\"k%d\",\"pid\":1,\"run\":\"%d\",\"timers\":[", k, run);
        long wall = 0;
        for (int p = 0; p < noise.passes; p++) {
            long self = lround(noise.ns[run][k][p] * ((size_t)p == chosen ? s->one : s->others));
            fprintf(log, "%s{\"id\":\"%d\",\"self_ns\":%ld}", p ? "," : "", p, self);
            wall += self;
        }
        fprintf(log, "],\"wall_ns\":%ld}\n", wall);
    }
}

static void read_side(logbook *book, int side, const int *runs, const scenario *s, size_t chosen) {
    char *bytes;
    size_t size;
    FILE *log = open_memstream(&bytes, &size);
    for (int i = 0; i < RUNS; i++)
        put_run(log, runs[i], s, chosen);
    fclose(log);
    read_bytes(book, bytes, size, side);
    free(bytes);
}

/* Percentages of the tries. */
typedef struct rates {
    double regression, caught;
} rates;

static rates try_once(const scenario *s, size_t chosen) {
    int runs[RECORDED_RUNS] = {0};
    shuffle(runs);
    logbook book = {0};
    read_side(&book, OLD, runs, &(scenario){.one = 1, .others = 1}, chosen);
    read_side(&book, NEW, runs + RUNS, s, chosen);
    selection input = select_from(&book, &(selection_rules){0});
    comparison c = compare_sides(
        &input, &(comparison_rules){.threshold = s->threshold, .min_share = DEFAULT_MIN_SHARE});
    rates r = {.regression = c.verdict == REGRESSION ? 100 : 0};
    for (size_t i = 0; i < c.rows.timers.count; i++)
        if (c.rows.timers.at[i].timer == chosen && c.rows.timers.at[i].verdict == REGRESSION)
            r.caught = r.regression;
    free_comparison(&c);
    free_selection(&input);
    free_logbook(&book);
    return r;
}

static rates try_on(const char *path, scenario s) {
    const char *wanted = getenv("COMPARISONS");
    size_t tries = wanted ? strtoul(wanted, NULL, 10) : 100;
    read_recording(path);
    index_list large = large_passes();
    ck_assert_uint_ge(large.count, 3);
    rates r = {0};
    for (size_t i = 0; i < tries; i++) {
        rates one = try_once(&s, large.at[i % large.count]);
        r.regression += one.regression / (double)tries;
        r.caught += one.caught / (double)tries;
    }
    free(large.at);
    printf("%-24s one pass x%.2f, the rest x%.2f, threshold %g%%: regression %5.1f%%, in that pass "
           "%5.1f%%\n",
           path, s.one, s.others, 100 * s.threshold, r.regression, r.caught);
    fflush(stdout);
    return r;
}

START_TEST(an_unchanged_compiler_seldom_fails) {
    ck_assert_double_le(try_on(recordings[_i], (scenario){1, 1, 0.02}).regression, 5);
}

START_TEST(a_pass_slowed_by_10_percent_is_caught) {
    ck_assert_double_ge(try_on(recordings[_i], (scenario){1.1, 1, 0.05}).caught, 90);
}

START_TEST(a_pass_slowed_by_5_percent_is_mostly_caught) {
    ck_assert_double_ge(try_on(recordings[_i], (scenario){1.05, 1, 0.02}).caught, 75);
}

START_TEST(a_pass_that_stays_while_the_rest_improve_seldom_fails) {
    ck_assert_double_le(try_on(recordings[_i], (scenario){1, 0.8, 0.05}).regression, 5);
}

int main(void) {
    Suite *suite = suite_create("noise");
    TCase *cases = tcase_create("noise");
    tcase_set_timeout(cases, 600);
    int count = COUNT_OF(recordings);
    tcase_add_loop_test(cases, an_unchanged_compiler_seldom_fails, 0, count);
    tcase_add_loop_test(cases, a_pass_slowed_by_10_percent_is_caught, 0, count);
    tcase_add_loop_test(cases, a_pass_slowed_by_5_percent_is_mostly_caught, 0, count);
    tcase_add_loop_test(cases, a_pass_that_stays_while_the_rest_improve_seldom_fails, 0, count);
    suite_add_tcase(suite, cases);
    return run_suite(suite);
}
