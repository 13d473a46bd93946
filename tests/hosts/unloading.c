/* unloading PLUGIN ROUNDS: a worker times in the plugin, and ends after it has been unloaded. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static pthread_barrier_t step;

static void *work(void *symbol) {
    void (*function)(void);
    memcpy(&function, &symbol, sizeof function);
    function();
    pthread_barrier_wait(&step);
    pthread_barrier_wait(&step);
    return NULL;
}

int main(int argc, char **argv) {
    pthread_barrier_init(&step, NULL, 2);
    for (long round = argc == 3 ? strtol(argv[2], NULL, 10) : 0; round > 0; round--) {
        pthread_t worker;
        void *plugin = dlopen(argv[1], RTLD_NOW);
        if (!plugin || pthread_create(&worker, NULL, work, dlsym(plugin, "first")))
            return 1;
        pthread_barrier_wait(&step);
        if (dlclose(plugin) || dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD))
            return 2;
        pthread_barrier_wait(&step);
        pthread_join(worker, NULL);
    }
    return 0;
}
