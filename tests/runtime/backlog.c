/* The records of stretches, which <tickslot/llvm.h> makes, and which are logged in batches. */
#include "spy.h"
#include "strict_json.h"

#include <setjmp.h>
#include <signal.h>
#include <sys/wait.h>

enum { TENTH_OF_A_SECOND = 100000000, BACKLOG_BYTES = 256 * 1024 };

static void run_stretch(const char *name, int64_t ticks) {
    tks_scope stretch = tks_enter_stretch_(TKS_TABLE, name, 7);
    SPEND(A, ticks);
    tks_leave(stretch);
}

static void log_on(void) {
    tks_set("TICKSLOT_LOG", "log");
}

/* "KERNEL WALL" for each record that is in the file by now. */
static const char *logged(void) {
    json_object *log = read_log("log");
    string all = {0};
    for (int i = 0; i < LENGTH(log); i++) {
        json_object *record = ITEM(log, i);
        append(&all, "%s%s %s", i ? "; " : "", KEY(record, "kernel") ? TEXT(record, "kernel") : "-",
               TEXT(record, "wall_ns"));
    }
    json_object_put(log);
    return take(&all);
}

TEST(stretches_wait_and_go_out_in_one_write) {
    log_on();
    run_stretch("f", 1);
    run_stretch("g", 2);
    SAME(logged(), "");
    file_calls.calls = 0;
    tks_log_stretches_(TKS_TABLE);
    tks_log_stretches_(TKS_TABLE);
    EQUAL(file_calls.calls, 1);
    SAME(logged(), "f 1; g 2");
    HAS(read_file("log"), "{\"v\":1,\"kernel\":\"g\",\"key\":7,");
}

TEST(the_callback_does_not_wait) {
    log_on();
    run_stretch("f", 1);
    SAME(records(), "f 1: A 1/1/1");
    tks_log_stretches_(TKS_TABLE);
    SAME(records(), "");
}

TEST(any_other_kernel_is_logged_at_once_after_those_that_wait) {
    log_on();
    run_stretch("f", 1);
    run_kernel("plain", 2);
    SAME(logged(), "f 1; plain 2");
    run_kernel("next", 3);
    SAME(logged(), "f 1; plain 2; next 3");
}

TEST(those_that_wait_ran_within_a_tenth_of_a_second) {
    log_on();
    tick(TENTH_OF_A_SECOND);
    run_stretch("f", 1);
    tick(TENTH_OF_A_SECOND - 3);
    run_stretch("g", 1);
    SAME(logged(), "");
    run_stretch("h", 1);
    SAME(logged(), "f 1; g 1; h 1");
    run_stretch("i", 1);
    SAME(logged(), "f 1; g 1; h 1");
}

TEST(a_long_stretch_never_waits_though_one_inside_it_began_late) {
    log_on();
    tks_scope outer = tks_enter_stretch_(TKS_TABLE, "outer", 1);
    tick(TENTH_OF_A_SECOND);
    run_stretch("inner", 1);
    tks_leave(outer);
    SAME(logged(), "inner 1; outer 100000000");
}

TEST(the_bytes_that_wait_are_bounded) {
    log_on();
    file_calls.calls = 0;
    for (int i = 0; i < 10000 && !file_calls.calls; i++)
        run_stretch("f", 1);
    size_t size = strlen(read_file("log"));
    ck_assert(size >= BACKLOG_BYTES && size < BACKLOG_BYTES + 1000);
}

TEST(the_end_of_the_process_logs_them_before_the_kernels_around_them) {
    log_on();
    beginKernel("file");
    tick(5);
    run_stretch("f", 1);
    tks_enter_stretch_(TKS_TABLE, "open", 2);
    tick(2);
    tks_release();
    SAME(logged(), "f 1; open 2; file 5");
}

static void *stretch_and_end(void *unused) {
    run_stretch("theirs", 2);
    return unused;
}

TEST(the_end_of_a_thread_logs_just_its_own) {
    log_on();
    run_stretch("ours", 1);
    on_a_thread(stretch_and_end, NULL);
    SAME(logged(), "theirs 2");
}

static atomic_int stretches_ended;

static void *stretch_for_ever(void *unused) {
    for (; stretches_ended < 3; stretches_ended++)
        run_stretch("theirs", 1);
    for (;;)
        pause();
    return unused;
}

static int wait_for_child(void) {
    int status = -1;
    ck_assert(wait(&status) > 0);
    return status;
}

TEST(exit_logs_those_of_a_thread_that_still_runs) {
    drop_callbacks();
    log_on();
    if (!fork()) {
        pthread_t thread;
        pthread_create(&thread, NULL, stretch_for_ever, NULL);
        while (stretches_ended < 3)
            usleep(100);
        exit(0);
    }
    EQUAL(wait_for_child(), 0);
    SAME(logged(), "theirs 1; theirs 1; theirs 1");
}

TEST(a_child_leaves_its_parents_to_the_parent) {
    log_on();
    run_stretch("parent's", 1);
    if (!fork()) {
        run_stretch("child's", 2);
        exit(0);
    }
    EQUAL(wait_for_child(), 0);
    tks_release();
    SAME(logged(), "child's 2; parent's 1");
}

TEST(a_kill_loses_only_those_that_wait) {
    log_on();
    if (!fork()) {
        run_stretch("kept", TENTH_OF_A_SECOND);
        run_stretch("lost", 1);
        raise(SIGKILL);
    }
    EQUAL(WTERMSIG(wait_for_child()), SIGKILL);
    SAME(logged(), "kept 100000000");
}

TEST(a_jump_out_of_a_stretch_holds_up_no_later_kernel) {
    static jmp_buf out;
    log_on();
    tks_mark mark = tks_get_mark(TKS_TABLE);
    if (!setjmp(out)) {
        run_stretch("f", 1);
        tks_enter_stretch_(TKS_TABLE, "left", 2);
        tick(2);
        longjmp(out, 1);
    }
    tks_unwind(TKS_TABLE, mark);
    run_kernel("plain", 3);
    SAME(logged(), "f 1; left 2; plain 3");
}

TEST(they_go_to_the_log_that_was_on) {
    log_on();
    run_stretch("f", 1);
    tks_set("TICKSLOT_LOG", "later");
    SAME(logged(), "f 1");
    tks_release();
    ck_assert(!read_file("later"));
}

enum { BUSY_STRETCHES = 2000 };

static void *stretch_busily(void *unused) {
    for (; stretches_ended < BUSY_STRETCHES; stretches_ended++) {
        tks_leave(tks_enter_stretch_(TKS_TABLE, "busy", 1));
        if (stretches_ended % 16 == 0)
            tks_log_stretches_(TKS_TABLE);
    }
    return unused;
}

TEST(each_is_logged_once_while_another_thread_sets_the_log) {
    drop_callbacks();
    log_on();
    pthread_t thread;
    pthread_create(&thread, NULL, stretch_busily, NULL);
    while (stretches_ended < BUSY_STRETCHES) {
        log_on();
        usleep(50);
    }
    pthread_join(thread, NULL);
    EQUAL(count_of(logged(), "busy 0"), BUSY_STRETCHES);
}

TEST(a_short_one_is_still_folded) {
    log_on();
    tks_set("TICKSLOT_LOG_OVER", "10ns");
    beginKernel("file");
    run_stretch("short", 9);
    run_stretch("long", 10);
    run_stretch("short", 2);
    endKernel();
    SAME(logged(), "long 10; file 11");
}

TEST(a_batch_fills_the_log_up_to_its_limit) {
    catch_errors();
    log_on();
    tks_set("TICKSLOT_LOG_LIMIT", "8K");
    for (int i = 0; i < 100; i++)
        run_stretch("f", 1);
    tks_release();
    size_t size = strlen(read_file("log"));
    ck_assert(size > 7000 && size <= 8192);
    json_object *log = read_log("log");
    EQUAL(NUMBER(ITEM(log, LENGTH(log) - 1), "log_limit"), 8192);
    json_object_put(log);
}

TEST(without_memory_those_that_wait_are_kept) {
    catch_errors();
    log_on();
    run_stretch("kept", 1);
    allocations = (spy_point){0, 1, 1000000};
    for (int i = 0; i < 100; i++)
        run_stretch("more", 1);
    allocations = (spy_point){0, 0, 0};
    run_stretch("last", 2);
    tks_log_stretches_(TKS_TABLE);
    HAS(errors(), "out of memory");
    HAS(logged(), "kept 1; ");
    HAS(logged(), "; last 2");
    ck_assert_int_lt(count_of(logged(), "more"), 100);
}

TEST(with_timers_off_there_is_no_stretch) {
    log_on();
    enableTimers(false);
    EQUAL(tks_enter_stretch_(TKS_TABLE, "f", 1), 0);
    tks_log_stretches_(TKS_TABLE);
    SAME(logged(), "");
}
