#include "options.h"

#include <errno.h>
#include <fnmatch.h>
#include <getopt.h>

static const struct {
    char letter;
    bool has_short_form;
    const char *name, *value, *help;
} known[] = {
    {'o', true, "output", "FILE", "write to this file"},
    {'K', false, "keep", "FOLDER", "keep the logs there, as old.log and new.log"},
    {'a', true, "append", NULL, "add to the log, rather than replace it"},
    {'n', true, "runs", "N", "how many times to run"},
    {'b', true, "by", "COUNTER", "the counter that is a kernel's size: its id or label"},
    {'f', true, "flat", NULL, "a flat list of timers, in place of the call tree"},
    {'H', false, "threshold", "PERCENT", "ignore changes smaller than this (default 5)"},
    {'N', false, "top", "N", "how many kernels to list, or 'all'"},
    {'k', true, "kernel", "GLOB", "only these kernels; may be repeated"},
    {'x', true, "skip", "GLOB", "not these kernels; may be repeated"},
    {'t', true, "timer", "GLOB", "only these timers, by id or label; may be repeated"},
    {'T', false, "table", "GLOB", "only these tables; may be repeated"},
    {'r', true, "roll-up", NULL, "count inner kernels as part of the kernel around them"},
    {'S', false, "with-spawners", NULL, "count processes that spawned others with the rest"},
    {'J', false, "json", NULL, "print JSON"},
    {'h', true, "help", NULL, "print this"},
};

static bool takes(const command *which, char letter) {
    return letter == 'h' || strchr(which->letters, letter);
}

void print_help(const command *which) {
    printf("usage: tickslot %s [OPTION]... %s\n%s\n\n%s\n\nOptions:\n", which->name,
           which->operands, which->summary, which->details);
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (!takes(which, known[i].letter))
            continue;
        int width = known[i].has_short_form ? printf("  -%c, ", known[i].letter) : printf("      ");
        width += printf("--%s %s", known[i].name, known[i].value ? known[i].value : "");
        printf("%*s%s\n", 27 - width, "", known[i].help);
    }
    printf("\nExample:\n  %s\n", which->example);
    exit(0);
}

static size_t read_count(const char *option, const char *text) {
    char *end;
    errno = 0;
    long count = strtol(text, &end, 10);
    if (*end || errno || count < 1)
        die("%s takes a whole number from 1 up, not '%s'", option, text);
    return (size_t)count;
}

static double read_percent(const char *text) {
    char *end;
    double percent = strtod(text, &end);
    if (end == text || (*end && strcmp(end, "%") != 0) || !isfinite(percent) || percent < 0)
        die("--threshold takes a percentage such as 5 or 2.5, not '%s'", text);
    return percent / 100;
}

static void set_option(options *chosen, int letter, const char *value) {
    /* clang-format off */
    switch (letter) {
    case 'o':
    case 'K': chosen->output = value; break;
    case 'a': chosen->append = true; break;
    case 'n': chosen->runs = read_count("--runs", value); break;
    case 'b': chosen->by = value; break;
    case 'f': chosen->flat = true; break;
    case 'H': chosen->threshold = read_percent(value); break;
    case 'N': chosen->top = strcmp(value, "all") ? read_count("--top", value) : SIZE_MAX; break;
    case 'k': PUSH(chosen->kernels, value); break;
    case 'x': PUSH(chosen->skipped_kernels, value); break;
    case 't': PUSH(chosen->timers, value); break;
    case 'T': PUSH(chosen->tables, value); break;
    case 'r': chosen->roll_up = true; break;
    case 'S': chosen->with_spawners = true; break;
    case 'J': chosen->json = true; break;
    }
    /* clang-format on */
}

options read_options(const command *which, int argc, char **argv) {
    struct option longs[COUNT_OF(known) + 1] = {{0}}, *next_long = longs;
    char shorts[2 * COUNT_OF(known) + 3] = "+:", *next_short = shorts + 2;
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (!takes(which, known[i].letter))
            continue;
        *next_long++ =
            (struct option){known[i].name, known[i].value != NULL, NULL, known[i].letter};
        if (known[i].has_short_form)
            *next_short++ = known[i].letter;
        if (known[i].has_short_form && known[i].value)
            *next_short++ = ':';
    }

    options chosen = {.threshold = DEFAULT_THRESHOLD};
    const char *letters = shorts + (which->letters[0] != '+');
    for (int letter; (letter = getopt_long(argc, argv, letters, longs, NULL)) != -1;) {
        const char *given = argv[optind - 1], short_form[] = {'-', (char)optopt, 0};
        if (letter == 'h')
            print_help(which);
        if (letter == ':')
            die("%s needs a value; see 'tickslot %s --help'", given, which->name);
        if (letter == '?')
            die("%s has no option %s; see 'tickslot %s --help'", which->name,
                optopt && strncmp(given, "--", 2) ? short_form : given, which->name);
        set_option(&chosen, letter, optarg);
    }
    chosen.operands = argv + optind;
    chosen.operand_count = (size_t)(argc - optind);
    if (chosen.operand_count < which->least_operands)
        die("%s needs %s, as in: %s", which->name, which->operands, which->example);
    return chosen;
}

void free_options(options *chosen) {
    free(chosen->kernels.at);
    free(chosen->skipped_kernels.at);
    free(chosen->timers.at);
    free(chosen->tables.at);
}

bool matches(const pattern_list *patterns, const char *name) {
    for (size_t i = 0; i < patterns->count; i++)
        if (!strcmp(patterns->at[i], name) || !fnmatch(patterns->at[i], name, 0))
            return true;
    return false;
}
