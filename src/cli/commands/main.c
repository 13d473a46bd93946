/* tickslot: answers questions about the logs that the library writes. This file lists the commands,
 * and checks their operands. answers.c tells how logs then become an answer. */
#include "commands.h"

#include <errno.h>
#include <locale.h>
#include <unistd.h>

/* The operands from `first` on are the logs. */
static log_files logs_from(const options *given, size_t first) {
    size_t count = given->operand_count - first;
    return (log_files){given->operands + first, count, .old_count = count};
}

static int run_report(options *given) {
    return load_and_answer(given, logs_from(given, 0), answer_report);
}

static int run_show(options *given) {
    PUSH(given->selection.wanted.kernels, given->operands[0]);
    return load_and_answer(given, logs_from(given, 1), answer_show);
}

static int run_overview(options *given) {
    given->wants_only_costs = true;
    if (!holds_traces(given->operands[0]))
        return load_and_answer(given, logs_from(given, 0), answer_overview);
    char *log = import_for_now(given);
    return load_and_answer(given, (log_files){&log, 1, .old_count = 1}, answer_overview);
}

static int run_outliers(options *given) {
    if (given->selection.inclusive && given->selection.wanted.roll_up)
        die("--roll-up keeps only the outermost kernels and --inclusive keeps all, so give only "
            "one of them");
    return load_and_answer(given, logs_from(given, 0), answer_outliers);
}

static int run_scaling(options *given) {
    if (!given->selection.size_name)
        die("scaling needs --by COUNTER, a counter that is a kernel's size; 'tickslot report' "
            "lists them");
    given->selection.section_per_group = true;
    return load_and_answer(given, logs_from(given, 0), answer_scaling);
}

static int run_hotspots(options *given) {
    given->selection.section_per_group = true;
    return load_and_answer(given, logs_from(given, 0), answer_hotspots);
}

/* Takes the word "vs" out from between the sides. */
static log_files split_sides(char **paths, size_t count) {
    if (count == SIDES)
        return (log_files){paths, count, .old_count = 1};
    size_t vs = 1;
    while (vs < count && strcmp(paths[vs], "vs") != 0)
        vs++;
    if (vs + 1 >= count)
        die("diff takes two logs, or several with 'vs' between the sides: old*.log vs new*.log");
    size_t new_count = count - vs - 1;
    memmove(paths + vs, paths + vs + 1, new_count * sizeof *paths);
    return (log_files){paths, vs + new_count, .old_count = vs};
}

static int run_diff(options *given) {
    log_files logs = split_sides(given->operands, given->operand_count);
    if (!strcmp(logs.paths[0], "-") && !strcmp(logs.paths[logs.old_count], "-"))
        die("only one side can come from standard input");
    if (given->html)
        check_page_file(given->html, logs.paths, logs.count);
    for (size_t i = 0; i < logs.count; i++)
        PUSH(given->sources[i < logs.old_count ? OLD : NEW], logs.paths[i]);
    given->selection.section_per_group = true;
    return load_and_answer(given, logs, answer_diff);
}

static int run_html(options *given) {
    if (!given->output && isatty(STDOUT_FILENO))
        die("html needs -o FILE, as in: tickslot html -o report.html build.log");
    return load_and_answer(given, logs_from(given, 0), answer_html);
}

static int run_export(options *given) {
    const char *format = given->operands[0];
    given->selection.section_per_group = true;
    if (!strcmp(format, "csv"))
        return load_and_answer(given, logs_from(given, 1), answer_csv);
    if (!strcmp(format, "folded"))
        return load_and_answer(given, logs_from(given, 1), answer_folded);
    die("export writes csv or folded, not '%s'", format);
}

/* The options of every command. */
#define FILTER_OPTIONS "by skip where group-by rename timer table roll-up with-spawners "
/* The options of those that are given logs. */
#define READ_OPTIONS "clock "
/* The options of those that run other programs. */
#define RUN_OPTIONS "runs warmup prepare input timeout ignore-failure hotspots import event "
/* The options of those that compare two builds. */
#define COMPARE_OPTIONS "kernel threshold min-share judge top json markdown html "

static const command commands[] = {
    {.name = "report",
     .operands = "LOG...",
     .least_operands = 1,
     .option_names = FILTER_OPTIONS READ_OPTIONS "kernel flat cutoff top json",
     .run = run_report,
     .summary = "Where does the time go?",
     .details =
         "Adds up the logs into a call tree, with counters, faults and the slowest kernels.\n"
         "--flat lists each timer once, with its median, 95th percentile and worst kernel.",
     .example = "tickslot report --flat --kernel 'blur*' build.log"},
    {.name = "show",
     .operands = "KERNEL LOG...",
     .least_operands = 2,
     .option_names = FILTER_OPTIONS READ_OPTIONS "flat cutoff top json",
     .run = run_show,
     .summary = "Where did one kernel's time go?",
     .details = "Prints the kernel's own table. KERNEL is a name or a glob; if several kernels\n"
                "match, the slowest come first.",
     .example = "tickslot show shaders/blur.frag build.log"},
    {.name = "outliers",
     .operands = "LOG...",
     .least_operands = 1,
     .option_names = FILTER_OPTIONS READ_OPTIONS "kernel inclusive top json",
     .run = run_outliers,
     .summary = "Which kernels are slow, and in which pass?",
     .details = "Lists the slowest kernels. With --by, lists those that are slow for their size:\n"
                "each pass is held against its own growth, and kernels rank by their excess time.\n"
                "The first five are listed, with their share of all the excess.\n"
                "Place is a kernel's turn in its process; an early one may pay for one-off set-up.",
     .example = "tickslot outliers --by INSTRUCTIONS build.log"},
    {.name = "scaling",
     .operands = "--by COUNTER LOG...",
     .least_operands = 1,
     .option_names = FILTER_OPTIONS READ_OPTIONS "kernel top json",
     .run = run_scaling,
     .summary = "Which pass is worse than linear?",
     .details =
         "Fits each timer's self time in the largest kernels to a power of their size, and lists\n"
         "the few with the most time to win. Where the data do not support a verdict, it says\n"
         "why. If --by is repeated, each timer is fitted against the counter that suits it best.",
     .example = "tickslot scaling --by INSTRUCTIONS build.log"},
    {.name = "hotspots",
     .operands = "LOG...",
     .least_operands = 1,
     .option_names = FILTER_OPTIONS READ_OPTIONS "kernel top json",
     .run = run_hotspots,
     .summary = "In which function and line does a pass spend its time?",
     .details = "Lists the functions in which each timer's self time goes, largest first. The log\n"
                "must be from 'record --hotspots'. Times rest on samples of processor time; on\n"
                "the clock blocks, the counts are exact.",
     .example = "tickslot hotspots --timer REGALLOC --kernel 'blur*' build.log"},
    {.name = "diff",
     .operands = "OLD NEW",
     .least_operands = 2,
     .option_names = FILTER_OPTIONS READ_OPTIONS COMPARE_OPTIONS "hotspots",
     .run = run_diff,
     .summary = "What did my change do?",
     .details =
         "Compares each timer and kernel, on the kernels that every run has. Each side\n"
         "needs several runs, which 'record -n' and 'ab' make. For several logs a side,\n"
         "write OLD... vs NEW... If over 5% of the time cannot be compared, the true totals\n"
         "must agree. On the clocks blocks and instructions, one run a side is enough.\n"
         "Exits with 1 on a regression, 0 if it has ruled one out, and 3 if it cannot judge.",
     .example = "tickslot diff --threshold 10 old.log new.log"},
    {.name = "history",
     .operands = "LOG...",
     .least_operands = 2,
     .option_names = FILTER_OPTIONS READ_OPTIONS COMPARE_OPTIONS,
     .run = run_history,
     .summary = "When did it get slower?",
     .details =
         "Takes one log for each build, oldest first, and compares each with the one before.\n"
         "Lists the steps, and the drift from first to last. An empty or damaged log is a gap.\n"
         "Use the clock blocks or instructions: times from different days get no verdict.\n"
         "Exits as diff does for the first build against the last, whatever the steps.",
     .example = "tickslot history --html history.html logs/*.log"},
    {.name = "record",
     .operands = "-- COMMAND...",
     .least_operands = 1,
     .option_names = FILTER_OPTIONS RUN_OPTIONS "clock kernel output append flat cutoff top",
     .runs_its_operands = true,
     .run = run_record,
     .summary = "Run a compiler or a build with the log on, then report.",
     .details =
         "Runs the command once, or --runs times, and replaces the log: tickslot.log, unless\n"
         "-o names another. Stops at a run that fails, and exits with the command's status.\n"
         "A run that logs nothing is an error; for a build, use --prepare 'make clean'.",
     .example = "tickslot record -o build.log -- make -j8"},
    {.name = "ab",
     .operands = "'OLD COMMAND' 'NEW COMMAND'",
     .least_operands = 2,
     .option_names = FILTER_OPTIONS RUN_OPTIONS COMPARE_OPTIONS "clock keep together",
     .run = run_ab,
     .summary = "Run two commands, together or by turns, then diff.",
     .details =
         "Runs each through the shell 10 times, or --runs times. --together is for CI and busy\n"
         "machines; the commands must not write the same files. Their output is shown only\n"
         "if one fails. --prepare may be given twice: for the old command, then the new.\n"
         "With --clock blocks or instructions it runs each twice, and finds changes of 1%.\n"
         "Exits as diff does.",
     .example = "tickslot ab --together 'old/cc -c big.c -o old.o' 'new/cc -c big.c -o new.o'"},
    {.name = "import",
     .operands = "FILE-OR-FOLDER...",
     .least_operands = 1,
     .option_names = "output event",
     .run = run_import,
     .summary = "Turn the traces of clang's -ftime-trace into a log.",
     .details =
         "Reads Chrome traces, and replaces the log: tickslot.log, unless -o names another.\n"
         "Each file is a kernel, and each function in it an inner kernel. In a folder, other\n"
         "JSON files are skipped. If a trace cannot be read, no log is written.\n"
         "'tickslot overview' then ranks the build's headers, templates and functions.",
     .example = "tickslot import build -o build.log"},
    {.name = "overview",
     .operands = "LOG-OR-FOLDER...",
     .least_operands = 1,
     .option_names = READ_OPTIONS "kernel skip rename top json markdown",
     .run = run_overview,
     .summary = "Which files, headers, templates and functions slow a build?",
     .details =
         "Ranks each with all that is inside it, and says by which chains a header is\n"
         "included. It takes logs from 'import' or '--import', or else the traces themselves,\n"
         "which is quicker if no other answer is wanted. --kernel and --skip choose files.",
     .example = "tickslot overview build.log"},
    {.name = "html",
     .operands = "-o FILE LOG...",
     .least_operands = 1,
     .option_names = FILTER_OPTIONS READ_OPTIONS "kernel output",
     .run = run_html,
     .summary = "Write one page to explore in a browser.",
     .details = "The page has a flame graph, timers and kernels to sort, each kernel's own table,\n"
                "and time against size. With --by, it has the verdicts of outliers and scaling.\n"
                "It needs no other file and no network, and its address keeps the view.",
     .example = "tickslot html -o report.html build.log"},
    {.name = "export",
     .operands = "csv|folded LOG...",
     .least_operands = 2,
     .option_names = FILTER_OPTIONS READ_OPTIONS "kernel output",
     .run = run_export,
     .summary = "Write for spreadsheets or flame graph tools.",
     .details =
         "csv has a row for each timer of each kernel. folded has a line for each call path,\n"
         "with its self time in nanoseconds, or its count in the clock's unit.",
     .example = "tickslot export folded build.log | flamegraph.pl >flame.svg"},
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
    options given = read_options(which, argc, argv);
    return which->run(&given);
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
