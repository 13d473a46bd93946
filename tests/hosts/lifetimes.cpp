// Scopes where C++ and libc run code: before main, after it, in a dying thread, and in a throw.
#define TKS_DEFINE_TABLE
#define TKS_LIST "timers.def"
#include <tickslot/table.h>

#include <pthread.h>

#include <cstdlib>
#include <stdexcept>
#include <thread>

static void work_in(const char *place) {
    TIME_KERNEL(place);
    TIME_SCOPE(WORK);
}

struct Timed {
    const char *end;
    Timed(const char *at_start, const char *at_end) noexcept : end(at_end) { work_in(at_start); }
    ~Timed() { work_in(end); }
};

static const Timed global("static constructor", "static destructor");

static void run_a_thread() {
    pthread_key_t key;
    pthread_key_create(&key, [](void *) { work_in("key destructor"); });
    std::thread([key] {
        static thread_local const Timed local("thread", "thread destructor");
        pthread_setspecific(key, &local);
    }).join();
}

static uint64_t now;

static void throw_through_scopes() {
    TIME_KERNEL("thrown");
    TIME_PASS(WORK, nullptr, now += 2; throw std::runtime_error("bad input"));
}

static void throw_from_hook(const char *, void *, void *) {
    now += 100;
    throw std::runtime_error("invalid IR");
}

static void catch_and_go_on(tks_pass_hook *before, tks_pass_hook *after) {
    setPassHooks(before, after, nullptr);
    TIME_KERNEL(before ? "hook before" : "caught");
    TIME_SCOPE(OTHER);
    try {
        throw_through_scopes();
    } catch (const std::runtime_error &) {
        now += 4;
    }
}

static void catch_with_no_scope_around() {
    try {
        TIME_PASS(WORK, nullptr, now += 2);
    } catch (const std::runtime_error &) {
        now += 8;
    }
    resetPerKernel();
    startTimer(TIMER_OTHER);
    now += 16;
}

int main(int argc, char **) {
    if (argc > 1) {
        tks_release();
        tks_set_clock([] { return now; }, 1000000000);
        catch_and_go_on(nullptr, nullptr);
        catch_and_go_on(throw_from_hook, nullptr);
        catch_with_no_scope_around();
        return 0;
    }
    std::atexit([] { work_in("atexit handler"); });
    run_a_thread();
    return 0;
}
