/* The command line. */
#include "kc.h"

#include <getopt.h>
#include <stdlib.h>

static const char usage[] =
    "usage: kc [OPTION]... FILE...\n"
    "Compiles each kernel, and prints a table of where its time went to stderr.\n"
    "\n"
    "  -o, --output=FILE        write the code there, not to stdout\n"
    "  -q, --quiet              no tables; TICKSLOT_LOG and the like still work\n"
    "\n"
    "Print the instructions:\n"
    "      --dump-before-each   before each pass\n"
    "      --dump-after=PASS    after one pass, by its label: 'Dead code'\n"
    "      --dump-at-end        as they were emitted\n"
    "      --dump-on-failure    when a pass fails\n"
    "\n"
    "In place of a table for each kernel:\n"
    "      --timing             the total across all kernels\n"
    "      --timing-funcs       one row for each kernel\n"
    "      --timing-focus=GLOB  the tables of these kernels only\n";

options read_options(int argc, char **argv) {
    static const struct option known[] = {
        {"output", required_argument, NULL, 'o'},
        {"quiet", no_argument, NULL, 'q'},
        {"help", no_argument, NULL, 'h'},
        {"dump-before-each", no_argument, NULL, 'b'},
        {"dump-after", required_argument, NULL, 'a'},
        {"dump-at-end", no_argument, NULL, 'e'},
        {"dump-on-failure", no_argument, NULL, 'x'},
        {"timing", no_argument, NULL, 't'},
        {"timing-funcs", no_argument, NULL, 'f'},
        {"timing-focus", required_argument, NULL, 'g'},
        {NULL, 0, NULL, 0},
    };
    options chosen = {0};
    bool quiet = false;
    for (int letter; (letter = getopt_long(argc, argv, "o:qh", known, NULL)) != -1;) {
        /* clang-format off */
        switch (letter) {
        case 'o': chosen.output = optarg; break;
        case 'q': quiet = true; break;
        case 'b': chosen.dump_before_each = true; break;
        case 'a': chosen.dump_after = optarg; break;
        case 'e': chosen.dump_at_end = true; break;
        case 'x': chosen.dump_on_failure = true; break;
        case 't': chosen.timing = true; break;
        case 'f': chosen.timing_funcs = true; break;
        case 'g': chosen.timing_focus = optarg; break;
        case 'h': fputs(usage, stdout); exit(0);
        default:  fputs("kc: see kc --help\n", stderr); exit(2);
        }
        /* clang-format on */
    }
    if (optind == argc) {
        fputs(usage, stderr);
        exit(2);
    }
    chosen.paths = argv + optind;
    chosen.tables = !quiet && !chosen.timing && !chosen.timing_funcs && !chosen.timing_focus;
    return chosen;
}
