/* tickslot: answers questions about the logs that the library writes. This file lists the commands;
 * logbook.h tells how a log becomes what they print. */
#include "commands.h"

#include <errno.h>
#include <locale.h>
#include <unistd.h>

/* The operands from `first` on are the logs. */
static int print_logs(const options *chosen, size_t first, logbook_printer *print) {
    size_t count = chosen->operand_count - first;
    return load_and_print(chosen, chosen->operands + first, count, count, print);
}

static int run_report(options *chosen) {
    return print_logs(chosen, 0, print_report);
}

static int run_show(options *chosen) {
    PUSH(chosen->kernels, chosen->operands[0]);
    return print_logs(chosen, 1, print_kernels);
}

static int run_outliers(options *chosen) {
    return print_logs(chosen, 0, print_outliers);
}

static int run_scaling(options *chosen) {
    if (!chosen->by)
        die("scaling needs --by COUNTER, a counter that is a kernel's size; 'tickslot report' "
            "lists them");
    return print_logs(chosen, 0, print_scaling);
}

static int run_diff(options *chosen) {
    char **paths = chosen->operands;
    size_t count = chosen->operand_count, old_count = 1;
    if (count > 2) {
        while (old_count < count && strcmp(paths[old_count], "vs") != 0)
            old_count++;
        if (old_count + 1 >= count)
            die("diff takes two logs, or several with 'vs' between the sides: old*.log vs "
                "new*.log");
        memmove(paths + old_count, paths + old_count + 1, (--count - old_count) * sizeof *paths);
    }
    if (!strcmp(paths[0], "-") && !strcmp(paths[old_count], "-"))
        die("only one side can come from standard input");
    return load_and_print(chosen, paths, count, old_count, print_diff);
}

static int run_html(options *chosen) {
    if (!chosen->output && isatty(STDOUT_FILENO))
        die("html needs -o FILE, as in: tickslot html -o report.html build.log");
    return print_logs(chosen, 0, print_page);
}

static int run_export(options *chosen) {
    const char *format = chosen->operands[0];
    if (strcmp(format, "csv") != 0 && strcmp(format, "folded") != 0)
        die("export writes csv or folded, not '%s'", format);
    return print_logs(chosen, 1, strcmp(format, "csv") ? print_folded : print_csv);
}

/* The letters are those of options.c. */
#define FILTERS "bxtTrS"

static const command commands[] = {
    {"report", "LOG...", "Where does the time go?", FILTERS "kfNJ", 1, run_report,
     "Adds up the logs into a call tree, with counters, faults and the slowest kernels.\n"
     "--flat lists each timer once, with its median, 95th percentile and worst kernel.",
     "tickslot report --flat --kernel 'blur*' build.log"},
    {"show", "KERNEL LOG...", "Where did one kernel's time go?", FILTERS "fNJ", 2, run_show,
     "Prints the kernel's own table. KERNEL is a name or a glob; if several kernels\n"
     "match, the slowest come first.",
     "tickslot show shaders/blur.frag build.log"},
    {"outliers", "LOG...", "Which kernels are slow, and in which pass?", FILTERS "kNJ", 1,
     run_outliers,
     "Lists the slowest kernels. With --by, lists those that are slow for their size:\n"
     "each pass is held against its own growth, and kernels rank by their excess time.\n"
     "Place is a kernel's turn in its process; an early one may pay for one-off set-up.",
     "tickslot outliers --by INSTRUCTIONS build.log"},
    {"scaling", "--by COUNTER LOG...", "Which pass is worse than linear?", FILTERS "kJ", 1,
     run_scaling,
     "Fits each timer's self time to a power of the kernel's size, steepest first.\n"
     "The largest kernels are fitted too, and decide where they are surely steeper.",
     "tickslot scaling --by INSTRUCTIONS build.log"},
    {"diff", "OLD NEW", "What did my change do?", FILTERS "kHNJ", 2, run_diff,
     "Compares each timer and kernel, on the kernels that both sides have. Each side\n"
     "needs several runs, which 'record -n' and 'ab' make. For several logs a side,\n"
     "write OLD... vs NEW...\n"
     "Exits with 1 on a regression, 0 on none, and 3 if it cannot judge.",
     "tickslot diff --threshold 10 old.log new.log"},
    {"record", "-- COMMAND...", "Run a compiler or a build with the log on, then report.",
     "+" FILTERS "koanfN", 1, run_record,
     "Runs the command once, or --runs times, and replaces the log: tickslot.log, unless\n"
     "-o names another. Stops at a run that fails, and exits with the command's status.",
     "tickslot record -o build.log -- make -j8"},
    {"ab", "'OLD COMMAND' 'NEW COMMAND'", "Run two commands by turns, then diff.", FILTERS "kKnHNJ",
     2, run_ab,
     "Runs each through the shell 10 times, or --runs times. Their output is shown only\n"
     "if one fails. Exits as diff does.",
     "tickslot ab -n 10 'old/cc -c big.c' 'new/cc -c big.c'"},
    {"html", "-o FILE LOG...", "Write one page to explore in a browser.", FILTERS "ko", 1, run_html,
     "The page has a flame graph, timers and kernels to sort, each kernel's own table,\n"
     "and time against size. It needs no other file, and no network.",
     "tickslot html -o report.html build.log"},
    {"export", "csv|folded LOG...", "Write for spreadsheets or flame graph tools.", FILTERS "ko", 2,
     run_export,
     "csv has a row for each timer of each kernel. folded has a line for each call path,\n"
     "with its self time in nanoseconds.",
     "tickslot export folded build.log | flamegraph.pl >flame.svg"},
};

static void print_usage(FILE *to) {
    fputs("usage: tickslot COMMAND [OPTION]... ARGUMENT...\n"
          "Tells where a compiler's time goes, from the log that TICKSLOT_LOG=file makes it "
          "write.\n\n",
          to);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(to, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\nA LOG of - is standard input. 'tickslot COMMAND --help' tells more. To begin:\n"
          "  tickslot record -- ./compiler input\n",
          to);
}

static const command *find_command(const char *name) {
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (!strcmp(commands[i].name, name))
            return &commands[i];
    if (!access(name, R_OK))
        die("a command comes first, as in: tickslot report %s", name);
    die("there is no command '%s'; see 'tickslot --help'", name);
}

static int dispatch(int argc, char **argv) {
    if (!argc) {
        print_usage(stderr);
        return EXIT_ERROR;
    }
    if (!strcmp(argv[0], "--version")) {
        puts("tickslot " TKS_VERSION);
        return 0;
    }
    if (!strcmp(argv[0], "--help") || !strcmp(argv[0], "-h") || !strcmp(argv[0], "help")) {
        if (argc > 1)
            print_help(find_command(argv[1]));
        print_usage(stdout);
        return 0;
    }
    const command *which = find_command(argv[0]);
    options chosen = read_options(which, argc, argv);
    int status = which->run(&chosen);
    free_options(&chosen);
    return status;
}

int main(int argc, char **argv) {
    /* Logs are UTF-8 whatever the user's locale; this gives names their width on the screen. */
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        setlocale(LC_CTYPE, "");
    int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) || ferror(stdout))
        die("cannot write the output: %s", strerror(errno));
    return status;
}
