/* A host whose own fork handler takes a lock, under which another thread calls the library. */
#define _GNU_SOURCE
#define TKS_DEFINE_TABLE
#define TKS_LIST "timers.def"
#include <tickslot/table.h>

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t step;

static void lock_for_fork(void) {
    pthread_barrier_wait(&step);
    pthread_mutex_lock(&mutex);
}

static void unlock(void) {
    pthread_mutex_unlock(&mutex);
}

static void *dump_under_the_lock(void *unused) {
    pthread_mutex_lock(&mutex);
    pthread_barrier_wait(&step);
    dumpAllTimers("under the lock", true);
    unlock();
    return unused;
}

int main(void) {
    pthread_t worker;
    pthread_barrier_init(&step, NULL, 2);
    pthread_atfork(lock_for_fork, unlock, unlock);
    TIME_SCOPE(WORK);
    pthread_create(&worker, NULL, dump_under_the_lock, NULL);
    if (!fork())
        _exit(0);
    return wait(NULL) < 0 || pthread_join(worker, NULL);
}
