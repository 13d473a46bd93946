/* Settings from the environment and from code, and the focus. */
#include "support.h"

/* The library reads the environment again after a release. */
static void restart_with(const char *name, const char *value) {
    tks_release();
    ck_assert(!setenv(name, value, 1));
    use_test_clock();
    catch_errors();
}

TEST(tables_go_to_stderr_or_to_the_output_file) {
    restart_with("TICKSLOT_PRINT", "kernels, process");
    run_kernel("first", 1);
    HAS(errors(), "kernel first: 1 ns\n");
    tks_set("TICKSLOT_OUTPUT", "tables-%p");
    run_kernel("second", 1);
    tks_release();
    SAME(errors(), "");
    const char *text = read_file(format("tables-%d", (int)getpid()));
    HAS(text, "kernel second: 1 ns\n");
    EQUAL(count_of(text, "process: 2 ns summed"), 1);
}

TEST(a_dumped_kernel_is_printed_once) {
    tks_set("TICKSLOT_PRINT", "kernels");
    SPEND(A, 1);
    dumpAllTimers("k", true);
    tks_release();
    EQUAL(count_of(printed(), "kernel "), 1);
}

TEST(timers_can_start_off) {
    restart_with("TICKSLOT_OFF", "1");
    SPEND(A, 1);
    enableTimers(true);
    SPEND(B, 1);
    tks_set("TICKSLOT_OFF", "1");
    SPEND(C, 1);
    tks_set("TICKSLOT_OFF", "0");
    SAME(flat(), "2: B 1/1/1");
}

TEST(code_overrides_the_environment) {
    restart_with("TICKSLOT_LOG", "from-environment");
    EQUAL(tks_set("TICKSLOT_LOG", "from-code"), TKS_OK);
    run_kernel("k", 1);
    tks_set("TICKSLOT_LOG", NULL);
    run_kernel("unlogged", 1);
    EQUAL(count_of(read_file("from-code"), "\n"), 1);
    ck_assert(!read_file("from-environment"));
}

TEST(a_relative_path_survives_a_change_of_folder) {
    tks_set("TICKSLOT_LOG", "log");
    char here[4096];
    ck_assert(getcwd(here, sizeof here) && !chdir("/"));
    run_kernel("k", 1);
    ck_assert(!chdir(here));
    HAS(read_file("log"), "\"k\"");
}

static const char *const bad_values[][2] = {{"TICKSLOT_PRINT", "kernel"},
                                            {"TICKSLOT_PRINT", "kernels,\x1B"},
                                            {"TICKSLOT_CLOCK", "tsc"},
                                            {"TICKSLOT_OFF", "yes"},
                                            {"TICKSLOT_FOCUS", "20:10"},
                                            {"TICKSLOT_FOCUS", "a,-"},
                                            {"TICKSLOT_TRACE_LIMIT", "0"},
                                            {"TICKSLOT_TRACE_LIMIT", "1T"},
                                            {"TICKSLOT_TRACE_LIMIT", "M"},
                                            {"TICKSLOT_TRACE_LIMIT", "5MB"},
                                            {"TICKSLOT_TRACE_LIMIT", "99999999999999999999999"}};

TEST_EACH(a_bad_value_gets_one_line_that_names_it, COUNT_OF(bad_values)) {
    const char *name = bad_values[each][0], *value = bad_values[each][1];
    tks_release();
    catch_errors();
    setenv(name, value, 1);
    run_kernel("k", 1);
    run_kernel("k", 1);
    const char *line = errors();
    HAS(line, format("tickslot: ignoring %s=%.4s", name, value));
    LACKS(line, "\x1B");
    EQUAL(count_of(line, "\n"), 1);
    EQUAL(tks_set(name, value), TKS_BAD_ARGUMENT);
    EQUAL(getTimerHits(TIMER_A), 2);
}

TEST(a_users_clock_outranks_the_setting) {
    EQUAL(tks_set("TICKSLOT_CLOCK", "monotonic"), TKS_OK);
    SPEND(A, 5);
    SAME(flat(), "5: A 1/5/5");
}

TEST(an_empty_variable_is_the_default) {
    restart_with("TICKSLOT_LOG", "");
    EQUAL(tks_set("TICKSLOT_OFF", "") | tks_set("TICKSLOT_TRACE_LIMIT", ""), TKS_OK);
    run_kernel("k", 1);
    SAME(errors(), "");
    SAME(flat(), "1: A 1/1/1");
}

TEST(an_unknown_setting_is_refused) {
    catch_errors();
    EQUAL(tks_set("TICKSLOT_LOGS", "x"), TKS_BAD_ARGUMENT);
    SAME(errors(), "tickslot: ignoring TICKSLOT_LOGS=x: there is no such setting\n");
    EQUAL(tks_set(NULL, NULL), TKS_BAD_ARGUMENT);
}

TEST(the_clock_cannot_change_after_the_first_timer) {
    catch_errors();
    tks_set_clock(NULL, 1);
    tks_set_clock(read_now, 0);
    EQUAL(count_of(errors(), "it needs a function, and a rate"), 2);
    SPEND(A, 5);
    use_test_clock();
    SAME(errors(), "");
    tks_set_clock(read_now, 5);
    EQUAL(tks_set("TICKSLOT_CLOCK", "monotonic"), TKS_BAD_ARGUMENT);
    EQUAL(count_of(errors(), "it must come before the first timer"), 2);
    SAME(flat(), "5: A 1/5/5");
}

TEST(the_clock_cannot_change_inside_a_kernel_with_no_timer_yet) {
    catch_errors();
    beginKernel("k");
    tick(5);
    tks_set_clock(read_now, 5);
    HAS(errors(), "it must come before the first timer");
    endKernel();
    SAME(records(), "k 5:");
}

static const char *const kernels[] = {"blur_h", "blur_v", "main", "7", "x\xC3\xA9y", "a[0]"};
static const char *const focuses[][2] = {
    {"blur*", "12"},   {"*_v, main ", "23"}, {"-main", "12456"},  {"blur*,-*h", "2"},
    {"2:4", "234"},    {"5:", "56"},         {":2,6", "126"},     {"7", "4"},
    {"-2:5", "16"},    {"x?y", "5"},         {"blur_[g-i]", "1"}, {"blur_[!h]", "2"},
    {"a[[]0]", "6"},   {"a[", ""},           {"*a*n", "3"},       {"*", "123456"},
    {"blur", ""},      {"main*", "3"},       {"blur_[vw]", "2"},  {"blur_[a-c-]", ""},
    {"3x,1:2x,?", "4"}};

TEST_EACH(the_focus_chooses_what_is_printed_but_not_what_is_recorded, COUNT_OF(focuses)) {
    tks_set("TICKSLOT_PRINT", "kernels");
    EQUAL(tks_set("TICKSLOT_FOCUS", focuses[each][0]), TKS_OK);
    string shown = {0};
    for (int i = 0; i < COUNT_OF(kernels); i++) {
        run_kernel(kernels[i], 1);
        if (*printed())
            append(&shown, "%d", i + 1);
    }
    SAME(take(&shown), focuses[each][1]);
    EQUAL(count_of(records(), "A 1/1/1"), COUNT_OF(kernels));
}

TEST_EACH(a_dump_after_a_named_kernel_has_that_kernels_number, 2) {
    tks_set("TICKSLOT_FOCUS", each ? "-2:2" : "2:2");
    for (int i = 1; i <= 3; i++) {
        run_kernel("k", 1);
        dumpAllTimers("k", true);
        EQUAL(*printed() != 0, (i == 2) != each);
    }
}

TEST(the_focus_applies_to_dumps) {
    tks_set("TICKSLOT_FOCUS", "2,last");
    const char *names[] = {"first", "second", "third", "last"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        SPEND(A, 1);
        dumpAllTimers(names[i], true);
        EQUAL(*printed() != 0, i % 2);
    }
}
