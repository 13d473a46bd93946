/* kc, a small optimising compiler, timed in three steps:
 *
 *     1. a line for each timer in timers.def, at the top of the checkout
 *     2. TIME_SCOPE(ID); in the block to time
 *     3. dumpAllTimers(name, true) after each kernel
 *
 * TIME_PASS is a TIME_SCOPE around one statement that also calls the hooks of dumps.c. */
#include "kc.h"

#include <errno.h>
#include <string.h>

static void optimise(kernel *k) {
    TIME_SCOPE(OPTIMISE);
    for (int round = 0; round < 2; round++) {
        TIME_PASS(FOLD, k, fold_constants(k));
        TIME_PASS(CSE, k, reuse_subexpressions(k));
        TIME_PASS(DCE, k, remove_dead_code(k));
    }
}

static void compile(kernel *k, FILE *output) {
    TIME_PASS(PARSE, k, if (!parse(k)) return );
    ADD_COUNTER(INSTRUCTIONS, k->length);
    optimise(k);
    TIME_PASS(CHECK, k, if (!check(k)) return );
    TIME_PASS(REGALLOC, k, allocate_registers(k));
    TIME_PASS(EMIT, k, emit(k, output));
}

static bool compile_file(const char *path, const options *chosen, FILE *output) {
    source file;
    bool ok = open_source(&file, path);
    for (kernel k; next_kernel(&file, &k); free_kernel(&k)) {
        if (chosen->tables) {
            compile(&k, output);
            dumpAllTimers(k.name, true);
        } else {
            begin_report(k.name);
            compile(&k, output);
            end_report(k.name);
        }
        ok &= !k.failed;
    }
    return close_source(&file) && ok;
}

static int cannot_write(const char *path) {
    fprintf(stderr, "kc: cannot write %s: %s\n", path ? path : "the output", strerror(errno));
    return 1;
}

int main(int argc, char **argv) {
    set_up_memory_clock();
    options chosen = read_options(argc, argv);
    set_up_dumps(&chosen);
    set_up_reports(&chosen);

    FILE *output = chosen.output ? fopen(chosen.output, "w") : stdout;
    if (!output)
        return cannot_write(chosen.output);
    bool ok = true;
    for (char **path = chosen.paths; *path; path++)
        ok &= compile_file(*path, &chosen, output);
    print_reports(&chosen);
    return fflush(output) || ferror(output) ? cannot_write(chosen.output) : !ok;
}
