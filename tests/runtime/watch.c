/* The files through which the command sees where each thread is. They go to the test's folder. */
#include "spy.h"

#include "../../src/output/watch_file.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/wait.h>

/* The body must not return. */
#define IN_CHILD if (!fork())

static tks_watch_file file; /* the last that was read */

static void watch_in(const char *folder) {
    tks_release();
    use_test_clock();
    EQUAL(tks_set("TICKSLOT_WATCH_", folder), TKS_OK);
}

static void wait_for_child(void) {
    ck_assert(wait(NULL) > 0);
}

static void put_timers(string *to, uint64_t node) {
    if (node == file.root)
        return;
    for (size_t i = 0; i < file.path_count; i++) {
        if (file.paths[i].node == node) {
            put_timers(to, file.paths[i].parent);
            append(to, "/%s", file.names + file.paths[i].name);
            return;
        }
    }
    append(to, "/?");
}

/* "alive:outer,inner/A/B". An inherited kernel has a star, and the unnamed one is left out. */
static const char *describe_file(const char *path) {
    int descriptor = open(path, O_RDONLY);
    EQUAL(read(descriptor, &file, sizeof file), sizeof file);
    ck_assert(file.magic == TKS_WATCH_MAGIC && file.version % 2 == 0);
    string words = {0};
    append(&words, "%s:", flock(descriptor, LOCK_EX | LOCK_NB) ? "alive" : "dead");
    close(descriptor);
    for (size_t i = 1; i < file.kernel_count; i++)
        append(&words, "%s%s%s", i > 1 ? "," : "", file.kernels[i].name,
               file.kernels[i].inherited ? "*" : "");
    put_timers(&words, file.whereabouts);
    return take(&words);
}

static const char *watched(void) {
    glob_t found;
    if (glob("*-*", 0, NULL, &found) != 0)
        return "";
    const char *each[8];
    ck_assert_int_le(found.gl_pathc, COUNT_OF(each));
    for (size_t i = 0; i < found.gl_pathc; i++)
        each[i] = describe_file(found.gl_pathv[i]);
    string all = {0};
    append_sorted(&all, each, found.gl_pathc);
    globfree(&found);
    return take(&all);
}

TEST(the_watch_follows_every_scope_and_kernel) {
    watch_in(".");
    for (int i = 0; i < 3; i++) { /* later rounds take the hot path */
        TIME_KERNEL("k");
        TIME_SCOPE(A);
        {
            TIME_SCOPE(B);
            SAME(watched(), "alive:k/A/B");
            TIME_NEXT(C);
            SAME(watched(), "alive:k/A/C");
        }
        SAME(watched(), "alive:k/A");
        startTimer(TIMER_D);
        SAME(watched(), "alive:k/A/D");
        stopTimer(TIMER_D);
        SAME(watched(), "alive:k/A");
    }
    SAME(watched(), "alive:");
    tks_release();
    SAME(watched(), "");
}

TEST(the_watch_has_a_kernels_identity_and_time) {
    watch_in(".");
    run_kernel("first", 1);
    beginKernel("old name");
    SPEND(A, 7);
    setKernelName(repeat('n', TKS_WATCHED_TEXT));
    setKernelKey(0);
    TAG_KERNEL("a", "b");
    watched();
    const tks_watched_kernel *kernel = &file.kernels[1];
    SAME(kernel->name, repeat('n', TKS_WATCHED_TEXT - 1));
    ck_assert(kernel->sequence == 2 && kernel->has_key && kernel->own_ns == 7);
    EQUAL(kernel->tag_bytes, 4);
    ck_assert_mem_eq(kernel->tags, "a\0b", 4);
    HAS(file.origin, format(",\"pid\":%d,", (int)getpid()));

    TAG_KERNEL("c", repeat('c', 1024));
    TAG_KERNEL("d", repeat('d', 1024));
    watched();
    EQUAL(kernel->tag_bytes, 0);
}

TEST(a_kill_leaves_the_file_unlocked) {
    watch_in(".");
    IN_CHILD {
        TIME_KERNEL("k");
        TIME_SCOPE(A);
        raise(SIGKILL);
    }
    wait_for_child();
    SAME(watched(), "dead:k/A");
}

TEST_EACH(a_child_that_execs_leaves_its_parents_file_alone, 2) {
    watch_in(".");
    TIME_KERNEL("k");
    SPEND(A, 1);
    IN_CHILD {
        if (each)
            startTimer(TIMER_B);
        execlp("true", "true", (char *)NULL);
        _exit(1);
    }
    wait_for_child();
    SAME(watched(), each ? "alive:k dead:k*/B" : "alive:k");
}

TEST(a_childs_scopes_and_exit_do_not_reach_its_parents_file) {
    watch_in(".");
    TIME_KERNEL("k");
    SPEND(A, 1);
    IN_CHILD {
        TIME_SCOPE(A);
        beginKernel("child");
        exit(0);
    }
    wait_for_child();
    SAME(watched(), "alive:k");
}

static void *look_from_a_thread(void *unused) {
    beginKernel("worker");
    TIME_SCOPE(B);
    SAME(watched(), "alive:main alive:worker/B");
    return unused;
}

TEST(each_thread_and_table_has_a_file_for_as_long_as_it_lasts) {
    watch_in(".");
    TIME_KERNEL("main");
    on_a_thread(look_from_a_thread, NULL);
    SAME(watched(), "alive:main");
    tks_begin_kernel(tks_new_table("other"), "second");
    SAME(watched(), "alive:main alive:second");
}

static atomic_bool is_running;

static void *run_for_ever(void *unused) {
    beginKernel("busy");
    for (;;) {
        run_kernel("inner", 3);
        is_running = true;
    }
    return unused;
}

TEST(exit_removes_the_file_of_a_thread_that_still_runs) {
    watch_in(".");
    IN_CHILD {
        pthread_t thread;
        pthread_create(&thread, NULL, run_for_ever, NULL);
        pthread_detach(thread);
        while (!is_running)
            usleep(1000);
        exit(0);
    }
    int status;
    ck_assert(wait(&status) > 0);
    EQUAL(status, 0);
    SAME(watched(), "");
}

/* Short names fill the paths first, and long ones the room for names. */
TEST_EACH(a_path_that_has_no_room_is_unknown, 2) {
    watch_in(".");
    SPEND(A, 1);
    for (int i = 0; i < TKS_WATCHED_PATHS; i++) {
        TIME_SCOPE_ID(createNewTimer(format("%d%s", i, repeat('x', each ? 100 : 0))));
    }
    {
        TIME_SCOPE_ID(createNewTimer(repeat('y', 200)));
        SAME(watched(), "alive:/?");
    }
    TIME_SCOPE(A);
    SAME(watched(), "alive:/A");
}

TEST(the_paths_of_one_timer_share_its_name) {
    watch_in(".");
    SPEND(B, 1);
    TIME_SCOPE(A);
    TIME_SCOPE(B);
    SAME(watched(), "alive:/A/B");
    EQUAL(file.paths[2].name, file.paths[0].name);
}

TEST(the_innermost_of_deep_kernels_is_always_there) {
    watch_in(".");
    for (int i = 1; i <= 20; i++)
        beginKernel(format("%d", i));
    HAS(watched(), ",13,14,20");
    EQUAL(file.kernels[TKS_WATCHED_KERNELS - 1].depth, 20);
    for (int i = 20; i > 2; i--)
        endKernel();
    SAME(watched(), "alive:1,2");
}

TEST(a_missing_folder_costs_no_figure_and_no_message) {
    watch_in("missing");
    catch_errors();
    errno = EDOM;
    SPEND(A, 5);
    EQUAL(errno, EDOM);
    HAS(flat(), "A 1/5/5");
    SAME(errors(), "");
}

TEST_EACH(no_failure_leaves_a_file_or_memory_behind, 2) {
    spy_point *point = each ? &file_calls : &allocations;
    catch_errors();
    long failing = 0;
    do {
        tks_release();
        long bytes_before = live_bytes;
        point->calls = 0;
        point->fail_from = point->fail_to = ++failing;
        use_test_clock();
        tks_set("TICKSLOT_WATCH_", ".");
        run_kernel("k", 2);
        watched(); /* a file that is there is whole */
        tks_release();
        SAME(watched(), "");
        EQUAL(live_bytes, bytes_before);
    } while (point->calls >= failing);
    ck_assert_int_gt(failing, 3);
}
