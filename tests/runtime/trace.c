#include "model.h"
#include "spans.h"

#include <fcntl.h>
#include <sys/stat.h>

static void start_tracing(void) {
    tks_set("TICKSLOT_TRACE", "trace");
}

static const char *traced(void) {
    tks_release();
    return spans_of("trace");
}

TEST(kernels_and_timers_are_nested_spans) {
    start_tracing();
    {
        TIME_KERNEL("k");
        tick(5);
        TIME_SCOPE(A);
        tick(2000000);
        SPEND(A, 1);
        TIME_NEXT(B);
        tick(24);
    }
    SAME(traced(), "@k{ +5 Alpha{ +2000000 Alpha{ +1 } } Beta{ +24 } }");
    HAS(read_file("trace"), "\"name\":\"process_name\",\"args\":{\"name\":\"all\"}");
    HAS(read_file("trace"), "\"ts\":2001.030,");
}

TEST(a_timer_that_stops_out_of_order_splits_those_above_it) {
    start_tracing();
    startTimer(TIMER_A);
    tick(1);
    startTimer(TIMER_B);
    tick(2);
    stopTimer(TIMER_A);
    tick(4);
    stopTimer(TIMER_B);
    SAME(traced(), "Alpha{ +1 Beta{ +2 } } Beta{ +4 }");
}

TEST_EACH(a_dump_names_its_kernels_span, 2) {
    int scopes = each ? 5000 : 1; /* or so many that some are written before the name is known */
    start_tracing();
    for (int i = 0; i < scopes; i++)
        SPEND(A, 1);
    dumpAllTimers(ODD_NAME, true);
    SPEND(B, 2);
    dumpAllTimers("second", true);
    const char *spans = traced();
    HAS(spans, "@" ODD_NAME_AS_READ "{ Alpha{ +1 }");
    HAS(spans, "Alpha{ +1 } } @second{ Beta{ +2 } }");
    EQUAL(count_of(spans, "Alpha"), scopes);
}

TEST(the_time_before_a_dump_that_only_shows_is_kept) {
    start_tracing();
    startTimer(TIMER_T);
    dumpAllTimers("first", true);
    tks_on_text(slow_text, NULL);
    tick(100);
    dumpAllTimers(NULL, true);
    tick(1);
    stopTimer(TIMER_T);
    HAS(traced(), "Whole{ +100 (tickslot output){ +1000 } +1 }");
}

TEST(a_long_name_that_comes_late_is_whole) {
    start_tracing();
    for (int i = 0; i < 5000; i++)
        SPEND(A, 1);
    dumpAllTimers(repeat('"', 5000), true);
    HAS(traced(), repeat('"', 5000));
}

static void slow_hook(const char *pass, void *unit, void *user) {
    (void)pass, (void)unit, (void)user;
    tick(100);
}

static void slow_record(const tks_profile *record, void *user) {
    (void)record, (void)user;
    tick(1000);
}

TEST(hooks_and_output_are_spans_of_their_own) {
    start_tracing();
    setPassHooks(slow_hook, NULL, NULL);
    tks_on_record(slow_record, NULL);
    {
        TIME_SCOPE(T);
        TIME_PASS(A, NULL, tick(1));
        run_kernel("k", 0);
        tick(2);
    }
    SAME(traced(), "Whole{ (pass hook){ +100 } Alpha{ +1 } @k{ } (tickslot output){ +1000 } +2 }");
}

TEST_EACH(self_times_agree_with_the_log, 10) {
    start_tracing();
    tks_set("TICKSLOT_LOG", "log");
    run_random_program((unsigned)each + 100, 3000);
    const char *spans = traced(), *labels[] = {"Alpha", "Beta", "Gamma", "Delta", "Whole"};
    json_object *log = read_log("log");
    for (int i = 0; i < COUNT_OF(labels); i++) {
        ck_assert_int_gt(sum_of(log, labels[i], "self_ns"), 0);
        EQUAL(self_time_in(spans, labels[i]), sum_of(log, labels[i], "self_ns"));
    }
    json_object_put(log);
}

/* Each event may be rounded or moved by a nanosecond, and the counter's rate is still being found.
 */
TEST(self_times_agree_with_the_log_on_the_real_clock) {
    tks_release();
    start_tracing();
    tks_set("TICKSLOT_LOG", "log");
    for (int kernel = 0; kernel < 20; kernel++) {
        TIME_KERNEL("k");
        TIME_SCOPE(B);
        usleep(1000);
        for (int i = 0; i < 1500; i++) {
            TIME_SCOPE(A);
            if (!i)
                usleep(1000);
        }
    }
    const char *spans = traced(), *labels[] = {"Alpha", "Beta"};
    EQUAL(count_of(spans, "Alpha"), 30000);
    json_object *log = read_log("log");
    for (int i = 0; i < COUNT_OF(labels); i++) {
        int64_t logged = sum_of(log, labels[i], "self_ns");
        ck_assert_int_lt(llabs(self_time_in(spans, labels[i]) - logged), logged / 500 + 60000);
    }
    json_object_put(log);
}

TEST_EACH(spans_nest_under_any_focus, 10) {
    start_tracing();
    tks_set("TICKSLOT_FOCUS", each % 2 ? "k1,d" : "-k2,-d");
    run_random_program((unsigned)each + 200, 3000);
    const char *spans = traced();
    HAS(spans, "@k1{");
    LACKS(spans, "@k2{");
}

TEST(the_focus_chooses_what_is_traced) {
    start_tracing();
    tks_set("TICKSLOT_FOCUS", "yes*");
    run_kernel("no", 5000);
    run_kernel("yes", 1);
    resetPerKernel();
    for (int kernel = 0; kernel < 2; kernel++) {
        for (int i = 0; i < 5000; i++)
            SPEND(B, 1);
        dumpAllTimers(kernel ? "yes, dumped" : "no", true);
    }
    const char *spans = traced();
    HAS(spans, "@yes{ Alpha{ +1 } } +5000 @yes, dumped{ Beta{");
    EQUAL(count_of(spans, "Alpha") + count_of(spans, "Beta"), 5001);
}

TEST(the_trace_can_be_turned_on_and_off_inside_a_scope) {
    TIME_SCOPE(T);
    TIME_KERNEL("k");
    tick(100);
    start_tracing();
    SPEND(A, 1);
    tks_set("TICKSLOT_TRACE", "");
    SPEND(B, 1);
    SAME(traced(), "Whole{ @k{ +100 Alpha{ +1 } } }");
}

TEST(the_trace_can_move_to_another_file) {
    TIME_SCOPE(T);
    tks_set("TICKSLOT_TRACE", "first");
    run_kernel("one", 1);
    SPEND(B, 2);
    start_tracing();
    run_kernel("two", 1);
    SAME(traced(), "Whole{ @two{ Alpha{ +1 } } }");
    SAME(spans_of("first"), "Whole{ @one{ Alpha{ +1 } } Beta{ +2 } }");
}

static void *compile_on_a_named_thread(void *name) {
#ifdef __linux__
    pthread_setname_np(pthread_self(), name);
#endif
    run_kernel(name, 1);
    return NULL;
}

TEST(each_thread_and_table_has_a_named_track) {
    start_tracing();
    on_a_thread(compile_on_a_named_thread, "worker");
    tks_table *stack = tks_new_table("functions");
    tks_start(stack, tks_new_timer(stack, "f"));
    tick(3);
    SAME(traced(), "@worker{ Alpha{ +1 } } | f{ +3 }");
    HAS(read_file("trace"), ", functions\"}}");
#ifdef __linux__
    HAS(read_file("trace"), "{\"name\":\"worker ");
#endif
}

TEST_EACH(past_its_limit_the_trace_stops_and_says_so, 2) {
    catch_errors();
    start_tracing();
    tks_set("TICKSLOT_TRACE_LIMIT", "64K");
    for (int i = 0; i < 10; i++) {
        TIME_SCOPE(T);
        if (each)
            run_kernel("k", 500);
        for (int j = 0; !each && j < 500; j++)
            SPEND(A, 1);
        if (!each)
            dumpAllTimers("k", true);
    }
    on_a_thread(compile_on_a_named_thread, "late");
    HAS(profile_of(TKS_TABLE, TKS_PROCESS), "A 5001/");
    HAS(traced(), " tickslot: the trace stops here, at its size limit");
    size_t size = strlen(read_file("trace"));
    ck_assert(size > 40000 && size <= 65536);
    SAME(errors(), "tickslot: cannot write trace: the trace has reached its size limit, "
                   "TICKSLOT_TRACE_LIMIT\n");
}

TEST_EACH(a_later_process_adds_to_the_file_even_if_it_is_torn, 3) {
    start_tracing();
    run_kernel("first", 100);
    tks_release();
    const char *whole = read_file("trace"), *endings[] = {"\n]\n", ",\n{\"ph\":\"B\",\"p", ",\n"};
    write_file("trace", format("%.*s%s", (int)strlen(whole) - 3, whole, endings[each]));
    use_test_clock();
    start_tracing();
    run_kernel("second", 1);
    HAS(traced(), "Alpha{ +1 } } | @second{ Alpha{ +1 } }");
}

TEST_EACH(a_file_that_is_no_trace_is_left_alone, 2) {
    const char *precious = each ? "x" : "int main(void) { return 0; }\n";
    write_file("trace", precious);
    catch_errors();
    start_tracing();
    run_kernel("k", 1);
    run_kernel("k", 1);
    tks_release();
    SAME(read_file("trace"), precious);
    EQUAL(count_of(errors(), "something other than a trace"), 1);
}

TEST(a_long_torn_event_is_dropped_whole) {
    start_tracing();
    run_kernel("first", 1);
    tks_release();
    const char *whole = read_file("trace");
    write_file("trace",
               format("%.*s,\n{\"name\":\"%s", (int)strlen(whole) - 3, whole, repeat('n', 10000)));
    use_test_clock();
    start_tracing();
    run_kernel("second", 1);
    SAME(traced(), "@first{ Alpha{ +1 } } | @second{ Alpha{ +1 } }");
}

TEST(a_file_that_is_emptied_in_mid_run_starts_again) {
    start_tracing();
    TIME_SCOPE(T);
    run_kernel("first", 1);
    write_file("trace", "");
    run_kernel("second", 1);
    SAME(traced(), "Whole{ @second{ Alpha{ +1 } } }");
}

TEST(a_trace_can_go_down_a_pipe) {
    ck_assert(!mkfifo("pipe", 0666));
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    tks_set("TICKSLOT_TRACE", "pipe");
    run_kernel("one", 1);
    run_kernel("two", 1);
    tks_release();
    char bytes[4096] = "";
    ck_assert(read(reader, bytes, sizeof bytes - 1) > 0 && !close(reader));
    write_file("trace", bytes);
    SAME(spans_of("trace"), "@one{ Alpha{ +1 } } @two{ Alpha{ +1 } }");
}

TEST(only_the_innermost_spans_begin_again_for_each_dumped_kernel) {
    start_tracing();
    for (int i = 0; i < 300; i++)
        startTimer(TIMER_A);
    dumpAllTimers("first", true);
    tick(1);
    for (int i = 0; i < 300; i++)
        stopTimer(TIMER_A);
    SPEND(B, 2);
    dumpAllTimers("second", true);
    const char *spans = strstr(traced(), "@second{");
    EQUAL(count_of(spans, "Alpha"), 256);
    HAS(spans, "} Beta{ +2 } }");
}

static void *compile_until_told(void *stop) {
    tks_table *other = tks_new_table("other");
    TIME_SCOPE(T);
    while (!*(atomic_bool *)stop) {
        run_kernel("k", 3);
        tks_leave(tks_enter_kernel(other, "k"));
    }
    return NULL;
}

/* spans_of fails for a span that is never ended. */
TEST(the_trace_can_move_while_threads_run) {
    enum { FILES = 12 };
    atomic_bool stop = false;
    pthread_t threads[2];
    drop_callbacks();
    tks_set("TICKSLOT_TRACE_LIMIT", "128K");
    catch_errors();
    for (int i = 0; i < COUNT_OF(threads); i++)
        pthread_create(&threads[i], NULL, compile_until_told, &stop);
    for (int i = 0; i < FILES; i++) {
        const char *path = format("trace%d", i);
        tks_set("TICKSLOT_TRACE", path);
        while (access(path, F_OK) != 0)
            usleep(100);
    }
    tks_set("TICKSLOT_TRACE", "");
    stop = true;
    for (int i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < FILES; i++)
        ck_assert(*spans_of(format("trace%d", i)));
}
