/* measure TICKSLOT LOG TENTH: times `report` on a log and on a tenth of it, and json-c's parse of
 * each line of the log. They run by turns, each in a process of its own, and the least processor
 * time of each counts. */
#define _GNU_SOURCE
#include <json.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROUNDS = 3 };

typedef struct cost {
    double seconds, peak_mib;
} cost;

static int parse_only(const char *path) {
    FILE *log = fopen(path, "r");
    json_tokener *tokener = json_tokener_new();
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; log && (length = getline(&line, &capacity, log)) > 0;) {
        json_object *record = json_tokener_parse_ex(tokener, line, (int)length);
        if (!record)
            return 1;
        json_object_put(record);
    }
    return !log;
}

/* Without `tickslot`, measures the bare parse. */
static void measure(cost *least, const char *tickslot, const char *log) {
    pid_t child = fork();
    if (!child && !tickslot)
        _exit(parse_only(log));
    if (!child) {
        if (freopen("/dev/null", "w", stdout))
            execl(tickslot, tickslot, "report", log, (char *)NULL);
        _exit(1);
    }
    int status;
    struct rusage used;
    if (child < 0 || wait4(child, &status, 0, &used) < 0 || status) {
        fprintf(stderr, "measure: %s failed on %s\n", tickslot ? tickslot : "json-c", log);
        exit(1);
    }
    double seconds = (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                     (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
    if (least->seconds == 0 || seconds < least->seconds)
        *least = (cost){seconds, (double)used.ru_maxrss / 1024};
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("usage: measure TICKSLOT LOG TENTH\n", stderr);
        return 2;
    }
    cost parse = {0}, whole = {0}, tenth = {0};
    for (int round = 0; round < ROUNDS; round++) {
        measure(&parse, NULL, argv[2]);
        measure(&whole, argv[1], argv[2]);
        measure(&tenth, argv[1], argv[3]);
    }
    printf("tickslot report: %.2f s, against %.2f s for json-c's bare parse\n", whole.seconds,
           parse.seconds);
    printf("  %6.2f x the bare parse           (goal: at most 1.3)\n",
           whole.seconds / parse.seconds);
    printf("  %6.2f x a tenth of the log       (goal: about 10)\n", whole.seconds / tenth.seconds);
    printf("  %6.0f MiB at the peak            (goal: under 200 for 100,000 kernels)\n",
           whole.peak_mib);
    return 0;
}
