/* What keeps the log and the trace small: TICKSLOT_LOG_OVER, _LOG_LIMIT and _TRACE_OVER. */
#include "model.h"
#include "spans.h"

/* "KERNEL WALL +FOLDED" for each record of the log, once the process has ended. */
static const char *logged_walls(void) {
    tks_release();
    json_object *log = read_log("log");
    string all = {0};
    for (int i = 0; i < LENGTH(log); i++) {
        json_object *record = ITEM(log, i);
        append(&all, "%s%s %s", i ? "; " : "", KEY(record, "kernel") ? TEXT(record, "kernel") : "-",
               TEXT(record, "wall_ns"));
        if (KEY(record, "folded"))
            append(&all, " +%s", TEXT(record, "folded"));
    }
    json_object_put(log);
    return take(&all);
}

static void log_over(const char *time) {
    tks_set("TICKSLOT_LOG", "log");
    EQUAL(tks_set("TICKSLOT_LOG_OVER", time), TKS_OK);
}

TEST(a_short_kernel_goes_to_the_one_around_it_or_to_the_thread) {
    log_over("10ns");
    beginKernel("file");
    run_kernel("short", 9);
    run_kernel("just long enough", 10);
    endKernel();
    beginKernel("short with its inner one");
    run_kernel("short", 3);
    tick(1);
    endKernel();
    run_kernel("short", 2);
    SAME(logged_walls(), "just long enough 10; file 9 +1; - 6 +3");
}

TEST(a_dumped_kernel_never_takes_the_figures_of_those_before_it) {
    log_over("10ns");
    for (int i = 0; i < 3; i++) {
        SPEND(A, i == 1 ? 20 : 2);
        dumpAllTimers(format("k%d", i), true);
    }
    SAME(logged_walls(), "k1 20; - 4 +2");
}

TEST(a_kernel_that_is_cut_short_keeps_its_record) {
    log_over("1s");
    beginKernel("hung");
    run_kernel("short", 1);
    SAME(logged_walls(), "hung 1 +1");
}

TEST(the_callback_and_the_summary_still_get_each_kernel) {
    log_over("3ns");
    beginKernel("file");
    run_kernel("short", 1);
    tick(5);
    endKernel();
    SAME(records(), "short 1: A 1/1/1; file 5:");
    dumpProcessTimers();
    HAS(printed(), "2 named kernels");
}

static int64_t sum_of_key(json_object *log, const char *key) {
    int64_t sum = 0;
    for (int i = 0; i < LENGTH(log); i++)
        sum += NUMBER(ITEM(log, i), key);
    return sum;
}

static int64_t count_named(json_object *log) {
    int64_t count = sum_of_key(log, "folded");
    for (int i = 0; i < LENGTH(log); i++)
        count += KEY(ITEM(log, i), "kernel") != NULL;
    return count;
}

static json_object *log_of_random_program(unsigned seed, const char *over) {
    tks_release();
    remove("log");
    records();
    collect_on_test_clock();
    log_over(over);
    run_random_program(seed, 3000);
    tks_release();
    return read_log("log");
}

TEST_EACH(folding_changes_no_sum, 5) {
    json_object *whole = log_of_random_program((unsigned)each + 300, "");
    json_object *folded = log_of_random_program((unsigned)each + 300, "100");
    ck_assert_int_gt(sum_of_key(folded, "folded"), 0);
    ck_assert_int_lt(LENGTH(folded), LENGTH(whole));
    EQUAL(count_named(folded), count_named(whole));
    EQUAL(sum_of_key(folded, "wall_ns"), sum_of_key(whole, "wall_ns"));
    const char *keys[] = {"calls", "total_ns", "self_ns"};
    for (int i = 0; i < COUNT_OF(keys); i++)
        EQUAL(sum_of(folded, "Beta", keys[i]), sum_of(whole, "Beta", keys[i]));
    json_object_put(whole);
    json_object_put(folded);
}

TEST_EACH(a_time_may_have_any_unit_and_a_fraction, 4) {
    const char *spellings[] = {"1500000", "1500us", "1.5ms", "0.0015s"};
    log_over(spellings[each]);
    for (int ticks = 1499999; ticks <= 1500000; ticks++) {
        TIME_KERNEL("k");
        tick(ticks);
    }
    SAME(logged_walls(), "k 1500000; - 1499999 +1");
}

TEST(a_bad_time_or_size_is_refused) {
    catch_errors();
    const char *bad[] = {"ms", "16 ms", "1.5", "-1ms", "16m", "99999999999s"};
    for (int i = 0; i < COUNT_OF(bad); i++)
        EQUAL(tks_set("TICKSLOT_LOG_OVER", bad[i]), TKS_BAD_ARGUMENT);
    EQUAL(tks_set("TICKSLOT_TRACE_OVER", "16"), TKS_BAD_ARGUMENT);
    EQUAL(tks_set("TICKSLOT_LOG_LIMIT", "1T"), TKS_BAD_ARGUMENT);
    EQUAL(count_of(errors(), "expected a "), COUNT_OF(bad) + 2);
}

TEST(a_time_folds_nothing_on_a_clock_that_counts_none) {
    tks_release();
    catch_errors();
    tks_add_clock("arena", read_now, "bytes");
    tks_set("TICKSLOT_CLOCK", "arena");
    log_over("16ms");
    run_kernel("one", 1);
    run_kernel("two", 2);
    SAME(logged_walls(), "one 1; two 2");
    EQUAL(count_of(errors(), "ignoring TICKSLOT_LOG_OVER"), 1);
}

TEST(past_its_limit_the_log_stops_and_says_so) {
    catch_errors();
    for (int process = 0; process < 3; process++) {
        use_test_clock();
        tks_set("TICKSLOT_LOG", "log");
        tks_set("TICKSLOT_LOG_LIMIT", "8K");
        for (int i = 0; i < 100; i++)
            run_kernel("k", 1);
        tks_release();
    }
    size_t size = strlen(read_file("log"));
    ck_assert(size > 7000 && size <= 8192);
    json_object *log = read_log("log");
    EQUAL(NUMBER(ITEM(log, LENGTH(log) - 1), "log_limit"), 8192);
    json_object_put(log);
    EQUAL(count_of(errors(), "log: the log has reached its size limit, TICKSLOT_LOG_LIMIT\n"), 3);
}

TEST(short_spans_do_not_crowd_a_long_one_out_of_the_trace) {
    tks_set("TICKSLOT_TRACE", "trace");
    tks_set("TICKSLOT_TRACE_LIMIT", "8K");
    tks_set("TICKSLOT_TRACE_OVER", "100ns");
    for (int i = 0; i < 3000; i++)
        run_kernel("short", 2);
    beginKernel("long");
    tick(1);
    startTimer(TIMER_T);
    SPEND(A, 99);
    SPEND(B, 100);
    tick(1);
    tks_release();
    SAME(spans_of("trace"), "@long{ +1 Whole{ +99 Beta{ +100 } +1 } }");
}

TEST(what_was_folded_goes_to_the_log_that_was_on) {
    log_over("1s");
    run_kernel("short", 2);
    tks_set("TICKSLOT_LOG", "later");
    SAME(logged_walls(), "- 2 +1");
    ck_assert(!read_file("later"));
}
