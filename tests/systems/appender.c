/* One process of a parallel build: 100 kernels on each of two threads, and one open at exit. */
#define MEASURE_COMPILATION_TIME
#define TKS_DEFINE_TABLE
#define TKS_LIST "list.def"
#include <tickslot/table.h>

#include <pthread.h>
#include <stdlib.h>

static void *compile(void *unused) {
    for (int i = 0; i < 100; i++) {
        TIME_KERNEL("k");
        TIME_SCOPE(A);
        TIME_SCOPE(B);
    }
    return unused;
}

int main(void) {
    pthread_t worker;
    if (pthread_create(&worker, NULL, compile, NULL))
        return 1;
    compile(NULL);
    pthread_join(worker, NULL);
    TIME_KERNEL("last");
    exit(0);
}
