/* A host that changes what it shares with the library, between a first kernel and a second. The
 * argument says how. */
#define _GNU_SOURCE
#define TKS_DEFINE_TABLE
#define TKS_LIST "timers.def"
#include <tickslot/table.h>

#include <fcntl.h>
#include <fenv.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OWN_FILES = 8, MOST_DESCRIPTORS = 64 };

static void require(bool holds) {
    if (!holds)
        abort();
}

static void *compile(void *name) {
    TIME_KERNEL(name);
    TAG_KERNEL("stage", "frag");
    TIME_SCOPE(WORK);
    dumpAllTimers(NULL, true);
    return NULL;
}

static void close_everything(void) {
    for (int fd = STDERR_FILENO + 1; fd < MOST_DESCRIPTORS; fd++)
        close(fd);
}

/* Its own files take the numbers that the library had. */
static void reuse_descriptors(const char *path) {
    int own[OWN_FILES];
    close_everything();
    for (int i = 0; i < OWN_FILES; i++)
        own[i] = open(path, O_WRONLY | O_CREAT | O_APPEND, 0666);
    compile("second");
    tks_release();
    for (int i = 0; i < OWN_FILES; i++)
        require(write(own[i], "x", 1) == 1);
}

static void read_under_old_numbers(const char *path) {
    close_everything();
    for (int i = 0; i < OWN_FILES; i++)
        require(open(path, O_RDONLY) >= 0);
    compile("second");
}

static void lower_the_size_limit(void) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    require(!setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, usual.rlim_max}));
    compile("second");
    compile("third");
    tks_release();
    setrlimit(RLIMIT_FSIZE, &usual);
}

static void use_a_small_stack(void) {
    pthread_attr_t small;
    pthread_t thread;
    pthread_attr_init(&small);
    require(!pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN));
    require(!pthread_create(&thread, &small, compile, "second"));
    pthread_join(thread, NULL);
}

static void trap_bad_arithmetic(void) {
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW);
    fesetround(FE_UPWARD);
    compile("second");
    dumpProcessTimers();
    require(fegetround() == FE_UPWARD);
}

static void look_for_leftovers(void) {
    compile("second");
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    require(sigisemptyset(&blocked));
    require(signal(SIGPIPE, SIG_DFL) == SIG_DFL && signal(SIGXFSZ, SIG_DFL) == SIG_DFL);
    for (int fd = STDERR_FILENO + 1; fd < MOST_DESCRIPTORS; fd++)
        require(fcntl(fd, F_GETFD) != 0); /* it is not open, or exec would close it */
}

/* Four processes each log 200 records of over 4 KiB, and print them as tables. */
static void write_much(void) {
    static char name[9000];
    memset(name, 'n', sizeof name - 1);
    bool is_child = false;
    for (int i = 0; i < 3 && !is_child; i++)
        is_child = !fork();
    for (int i = 0; i < 200; i++)
        compile(name);
    while (wait(NULL) > 0) {
    }
}

/* Its stderr does not block. Once it has printed much, it waits for a line of input. */
static void print_without_blocking(void) {
    static char name[2000];
    memset(name, 'n', sizeof name - 1);
    fcntl(STDERR_FILENO, F_SETFL, O_NONBLOCK);
    for (int i = 0; i < 200; i++)
        compile(name);
    fclose(fopen("printed", "w"));
    getchar();
    compile("last");
}

int main(int argc, char **argv) {
    const char *how = argc > 1 ? argv[1] : "";
    close_everything();
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    compile("first");
    if (!strcmp(how, "reuse"))
        reuse_descriptors(argv[2]);
    if (!strcmp(how, "replace-stdout") && !close(STDOUT_FILENO))
        reuse_descriptors(argv[2]);
    if (!strcmp(how, "read"))
        read_under_old_numbers(argv[2]);
    if (!strcmp(how, "run") && !system(argv[2]))
        compile("second");
    if (!strcmp(how, "limit"))
        lower_the_size_limit();
    if (!strcmp(how, "stack"))
        use_a_small_stack();
    if (!strcmp(how, "traps"))
        trap_bad_arithmetic();
    if (!strcmp(how, "leftovers"))
        look_for_leftovers();
    if (!strcmp(how, "much"))
        write_much();
    if (!strcmp(how, "nonblocking"))
        print_without_blocking();
    return 0;
}
