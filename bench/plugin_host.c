/* Loads the benchmark as a plugin, and runs its main. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    void *plugin = dlopen("./plugin.so", RTLD_NOW);
    void *symbol = plugin ? dlsym(plugin, "main") : NULL;
    if (!symbol) {
        fprintf(stderr, "%s\n", dlerror());
        return 2;
    }
    int (*its_main)(int, char **);
    memcpy(&its_main, &symbol, sizeof symbol);
    return its_main(argc, argv);
}
