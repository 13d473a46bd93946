/* A record's processor time, held against the system's own count. No test here asks for any speed.
 */
#include "real_work.h"
#include "strict_json.h"

#include <sys/wait.h>

static void log_on_the_real_clock(void) {
    tks_release();
    tks_set("TICKSLOT_LOG", "log");
}

/* Of the record at this place in the log; -1 if it does not say. */
static int64_t logged(int place, const char *key) {
    json_object *log = read_log("log");
    ck_assert_int_gt(LENGTH(log), place);
    int64_t value = KEY(ITEM(log, place), key) ? NUMBER(ITEM(log, place), key) : -1;
    json_object_put(log);
    return value;
}

/* The slack is wide, as a virtual machine's thread is charged for some time that it never had. */
#define WORKED_ABOUT(place, ms)                                                                    \
    do {                                                                                           \
        ck_assert_int_ge(logged(place, "cpu_ns"), (ms) ? ((ms)-2) * MS : 0);                       \
        ck_assert_int_lt(logged(place, "cpu_ns"), ((ms) + 25) * MS);                               \
    } while (0)

TEST(work_and_waiting_go_to_the_kernel_that_did_them) {
    log_on_the_real_clock();
    beginKernel("outer");
    work(40);
    beginKernel("sleeper");
    usleep(60000);
    endKernel();
    usleep(60000);
    endKernel();
    tks_release();
    WORKED_ABOUT(0, 0);
    ck_assert_int_gt(logged(0, "wall_ns"), 59 * MS);
    WORKED_ABOUT(1, 40);
    ck_assert_int_gt(logged(1, "wall_ns"), 99 * MS);
}

static void sleep_in_hook(const char *pass, void *unit, void *user) {
    (void)pass, (void)unit, (void)user;
    usleep(60000);
}

TEST(waiting_in_a_hook_is_no_kernels_and_waiting_before_it_is_kept) {
    log_on_the_real_clock();
    setPassHooks(sleep_in_hook, NULL, NULL);
    beginKernel("k");
    usleep(60000);
    TIME_PASS(A, NULL, work(40));
    endKernel();
    tks_release();
    WORKED_ABOUT(0, 40);
}

static void *work_then_sleep(void *done) {
    {
        TIME_SCOPE(A);
        work(10);
    }
    *(atomic_bool *)done = true;
    pause();
    return NULL;
}

TEST(a_thread_that_is_asleep_at_exit_is_measured_too) {
    log_on_the_real_clock();
    pid_t child = fork();
    if (!child) {
        static atomic_bool done;
        pthread_t thread;
        pthread_create(&thread, NULL, work_then_sleep, &done);
        pthread_detach(thread);
        while (!done)
            usleep(1000);
        usleep(80000);
        tks_release();
        _exit(0);
    }
    waitpid(child, NULL, 0);
    WORKED_ABOUT(0, 10);
    ck_assert_int_gt(logged(0, "wall_ns"), 89 * MS);
}

TEST(a_forked_child_measures_its_own_thread) {
    log_on_the_real_clock();
    beginKernel("k");
    work(60);
    pid_t child = fork();
    if (!child) {
        work(30);
        usleep(60000);
        endKernel();
        _exit(0);
    }
    waitpid(child, NULL, 0);
    WORKED_ABOUT(0, 30);
}

TEST(it_is_left_out_where_it_was_not_measured) {
    tks_set("TICKSLOT_LOG", "log");
    beginKernel("on a clock of the user's");
    tick(50 * MS);
    tks_release();
    beginKernel("begun before the log");
    usleep(2000);
    tks_set("TICKSLOT_LOG", "log");
    endKernel();
    beginKernel("begun after it");
    usleep(2000);
    tks_release();
    EQUAL(logged(0, "cpu_ns"), -1);
    EQUAL(logged(1, "cpu_ns"), -1);
    WORKED_ABOUT(2, 0);
}

TEST(only_a_kernel_that_is_long_enough_has_it) {
    log_on_the_real_clock();
    for (int i = 0; i < 50; i++)
        run_kernel("k", 1);
    tks_release();
    for (int i = 0; i < 50; i++)
        EQUAL(logged(i, "cpu_ns") >= 0, logged(i, "wall_ns") >= 200000);
}
