/* One table has every option: its names, the field of `options` that it sets, its line of --help
 * and its entry in the man page. A command lists the long names of those that it takes.
 *
 * After a change to the table, run `make man`. */
#include "commands.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>

/* ---- Values ---- */

static void read_text(void *field, const char *name, const char *text) {
    (void)name;
    *(const char **)field = text;
}

/* For an option that may be repeated. */
static void read_another(void *field, const char *name, const char *text) {
    (void)name;
    PUSH(*(string_list *)field, text);
}

static void read_size(void *field, const char *name, const char *text) {
    (void)name;
    selection_rules *rules = field;
    if (rules->size_name)
        PUSH(rules->later_sizes, text);
    else
        rules->size_name = text;
}

static void read_tag_pattern(void *field, const char *name, const char *text) {
    const char *equals = strchr(text, '=');
    if (!equals)
        die("--%s takes TAG=GLOB, as in stage=frag, not '%s'", name, text);
    char *tag_name = formatted("%.*s", (int)(equals - text), text);
    PUSH(*(tag_patterns *)field, (tag_pattern){tag_name, equals + 1});
}

static void read_rename_rule(void *field, const char *name, const char *text) {
    char *problem = add_rename_rule(field, text);
    if (problem)
        die("--%s '%s': %s", name, text, problem);
}

static size_t whole_number(const char *name, const char *text, long least) {
    char *end;
    errno = 0;
    long count = strtol(text, &end, 10);
    if (end == text || *end || errno || count < least)
        die("--%s takes a whole number from %ld up, not '%s'", name, least, text);
    return (size_t)count;
}

static void read_count(void *field, const char *name, const char *text) {
    *(size_t *)field = whole_number(name, text, 1);
}

static void read_count_or_zero(void *field, const char *name, const char *text) {
    *(size_t *)field = whole_number(name, text, 0);
}

static void read_count_or_all(void *field, const char *name, const char *text) {
    if (!strcmp(text, "all"))
        *(size_t *)field = ALL_ROWS;
    else
        read_count(field, name, text);
}

/* It is stored as a fraction. */
static void read_percent(void *field, const char *name, const char *text) {
    char *end;
    double percent = strtod(text, &end);
    bool is_number = end != text && (!*end || !strcmp(end, "%"));
    if (!is_number || !isfinite(percent) || percent < 0)
        die("--%s takes a percentage such as 5 or 2.5, not '%s'", name, text);
    *(double *)field = percent / 100;
}

/* It is stored in millionths. */
static void read_share(void *field, const char *name, const char *text) {
    double share;
    read_percent(&share, name, text);
    if (share > 1)
        die("--%s takes a percentage up to 100, not '%s'", name, text);
    *(unsigned *)field = (unsigned)rounded(share * TKS_WHOLE_SHARE);
}

/* It is stored in nanoseconds. */
static void read_seconds(void *field, const char *name, const char *text) {
    char *end;
    uint64_t ns = rounded(strtod(text, &end) * 1e9);
    if (!ns || (*end && strcmp(end, "s") != 0))
        die("--%s takes a number of seconds above 0, such as 60 or 2.5, not '%s'", name, text);
    *(uint64_t *)field = ns;
}

/* ---- The options ---- */

#define FIELD(name) offsetof(options, name)

/* In the order of --help. */
static const known_option known[] = {
    {"output", 'o', OUTPUT, "FILE", read_text, FIELD(output), "write to this file",
     .more = "For `record` and `import` it is the log, which is `tickslot.log` by default."},
    {"keep", 0, RUNNING, "FOLDER", read_text, FIELD(running.keep_in),
     "keep the logs there, as old.log and new.log", .more = "It is for `ab`."},
    {"together", 0, RUNNING, NULL, NULL, FIELD(running.together),
     "run both at once on one core, so that noise hits them alike",
     .more = "It is for `ab`, and uses the `cpu` clock. The commands must not write the same "
             "files. A few runs by turns follow, for elapsed time."},
    {"hotspots", 0, RUNNING, NULL, NULL, FIELD(running.hotspots),
     "also find where in the code each timer's time goes",
     .more = "On time it takes samples with `perf`; on the clock `blocks` it counts exactly. The "
             "names come from binutils. `diff` uses hotspots whenever both sides have them; with "
             "this option, it is an error if one has none."},
    {"append", 'a', RUNNING, NULL, NULL, FIELD(running.append),
     "add to the log, rather than replace it", .more = "It is for `record`."},
    {"runs", 'n', RUNNING, "N", read_count, FIELD(running.runs), "how many times to run",
     .more =
         "By default `record` runs once, and `ab` 10 times a side, or twice on an exact clock."},
    {"warmup", 'w', RUNNING, "N", read_count_or_zero, FIELD(running.warmups),
     .help = "first run this many times, with no log"},
    {"prepare", 'p', RUNNING, "COMMAND", read_another, FIELD(running.prepare),
     "run this shell command before each run, with no log",
     .more = "It also runs before each warm-up, and gets no input. If it fails, that is an error. "
             "`ab` takes one for both commands, or one for each."},
    {"input", 0, RUNNING, "FILE", read_text, FIELD(running.input),
     "give each run this as standard input",
     .more = "`null` gives nothing, and `-` replays a pipe. Without it, `ab` gives nothing, and "
             "`record` passes on its own: it rewinds a file for each run, and stops once a run has "
             "read a pipe."},
    {"timeout", 0, RUNNING, "SECONDS", read_seconds, FIELD(running.timeout_ns),
     "end a run that takes longer, and say where it was",
     .more = "It holds for warm-ups too. Every process that the run started gets SIGTERM, and "
             "SIGKILL a second later. The run has then failed, with status 124. Where a compiler "
             "times out, crashes or is killed, the command says in which kernel and timer, and "
             "adds the kernel to the log as unfinished."},
    {"ignore-failure", 'i', RUNNING, NULL, NULL, FIELD(running.ignore_failure),
     "go on after a run that fails",
     .more = "The run must have logged something. If the new command fails in more runs than the "
             "old, `ab` exits with 3 in place of 0."},
    {"import", 0, RUNNING, "FOLDER", read_another, FIELD(running.imports),
     "import the traces that each run writes there; may be repeated",
     .more = "It may also name one file."},
    {"event", 0, RUNNING, "EVENT", read_another, FIELD(running.kernel_events),
     "make kernels of this event of a trace, such as Source",
     .more = "With `import` or `--import`, each span of this name or category is a kernel, in "
             "place of files "
             "and functions. It may be repeated."},
    {"by", 'b', CHOOSING, "COUNTER", read_size, FIELD(selection),
     "the counter that is a kernel's size: its id or label",
     .more = "It may be repeated. `scaling` and `html` then fit each pass against the counter that "
             "explains it best. For all else, the first is the size."},
    {"flat", 'f', OUTPUT, NULL, NULL, FIELD(layout.flat),
     "a flat list of timers, in place of the call tree",
     .more = "In a report it has each timer's median, 95th percentile and worst kernel."},
    {"cutoff", 0, OUTPUT, "PERCENT", read_share, FIELD(layout.cutoff),
     "fold the timers under this share of the table into one row",
     .more = "A tree goes by total time, and has such a row under each parent. A flat list goes by "
             "self time. JSON has every row."},
    {"threshold", 0, COMPARING, "PERCENT", read_percent, FIELD(comparison.threshold),
     .help = "ignore changes smaller than this (default 5; 1 on an exact clock)"},
    {"min-share", 0, COMPARING, "PERCENT", read_percent, FIELD(comparison.min_share),
     "a change under this share of the total is a trifle (default 0.1)",
     .more = "A trifle is listed, and does not set the exit status. The total is the old side's. A "
             "kernel is a trifle only if it also moved by less than the median kernel's time."},
    {"judge", 0, COMPARING, "COUNTER", read_another, FIELD(comparison.judged),
     .help = "growth of this counter, or of 'memory', fails too; may be repeated"},
    {"top", 0, OUTPUT, "N", read_count_or_all, FIELD(layout.top),
     .help = "how many rows to list, or 'all'"},
    {"kernel", 'k', CHOOSING, "GLOB", read_another, FIELD(selection.wanted.kernels),
     .help = "only these kernels; may be repeated"},
    {"skip", 'x', CHOOSING, "GLOB", read_another, FIELD(selection.wanted.skipped_kernels),
     "not these kernels; may be repeated",
     .more = "With `--roll-up`, not those inside them either."},
    {"where", 0, CHOOSING, "TAG=GLOB", read_tag_pattern, FIELD(selection.wanted.tags),
     "only kernels with such a tag; may be repeated",
     .more = "Patterns for one tag are alternatives; every tag that is named must match."},
    {"group-by", 0, CHOOSING, "name|TAG", read_text, FIELD(selection.group_by),
     "group the kernels by name, or by a tag's value",
     .more = "`report` and `outliers` add up each group and rank the groups; `scaling`, `diff` and "
             "`ab` take each group apart."},
    {"rename", 0, CHOOSING, "REGEX=TEXT", read_rename_rule, FIELD(selection.renames),
     "rewrite kernels' names first; may be repeated",
     .more = "Each match of the POSIX extended regular expression is replaced. TEXT follows the "
             "last =, and may name groups as \\1 to \\9. Rules apply in the order given."},
    {"timer", 't', CHOOSING, "GLOB", read_another, FIELD(selection.wanted.timers),
     "only these timers, by id or label; may be repeated",
     .more = "A kernel's time is then their self time."},
    {"table", 0, CHOOSING, "GLOB", read_another, FIELD(selection.wanted.tables),
     .help = "only these tables; may be repeated"},
    {"clock", 0, CHOOSING, "NAME", read_text, FIELD(clock),
     "use this clock, such as cpu, blocks or pages",
     .more = "Only its records are read; without it, logs that hold several clocks are an error. "
             "`record` and `ab` run their commands on it, and exit with 2 if a record is of "
             "another. On the exact clocks, `blocks` and `instructions`, they turn address "
             "randomisation off where they may, and `diff` judges one run a side."},
    {"roll-up", 'r', CHOOSING, NULL, NULL, FIELD(selection.wanted.roll_up),
     "count inner kernels as part of the kernel around them",
     .more = "That is the outermost chosen one."},
    {"inclusive", 0, CHOOSING, NULL, NULL, FIELD(selection.inclusive),
     "rank each kernel with all that is inside it",
     .more = "It is for `outliers`. In a group, a recursion counts once, so with `--group-by name` "
             "that is the whole cost of a header or a template."},
    {"with-spawners", 0, CHOOSING, NULL, NULL, FIELD(selection.with_spawners),
     "count idle threads too: all time as logged",
     .more = "Without it, the time of idle threads is in no share."},
    {"json", 0, OUTPUT, NULL, NULL, FIELD(json), "print JSON",
     .more = "It is an object whose ranked `rows` have the keys `timer`, `kernel`, `calls`, "
             "`total_ns`, `self_ns`, `exponent` and `verdict`, where they apply."},
    {"markdown", 0, COMPARING, NULL, NULL, FIELD(markdown),
     "print a short summary for a pull request",
     .more = "It is in GitHub's Markdown, and has the verdict, the coverage and the rows that "
             "moved. Other rows are counted by their verdicts; `--top` lists more, up to the size "
             "of a comment. `overview` takes it too. It cannot be "
             "given with `--json`."},
    {"html", 0, COMPARING, "FILE", read_text, FIELD(html),
     "also write a page to explore in a browser",
     .more = "The page needs no other file. It has a flame graph coloured by change, the timers "
             "with their intervals, and every kernel old against new; that of `history` has a "
             "chart for each pass. A log is never overwritten. "
             "If the page cannot be written, an earlier one stays and the exit status is 2."},
    {"help", 'h', OUTPUT, .help = "print this"},
};

const known_option *option_at(size_t index) {
    return index < COUNT_OF(known) ? &known[index] : NULL;
}

static bool is_help(const known_option *option) {
    return option->letter == 'h';
}

static bool takes(const command *which, const known_option *option) {
    for (const char *at = which->option_names; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        if (length == strlen(option->name) && !memcmp(at, option->name, length))
            return true;
        at += length;
    }
    return is_help(option);
}

static void *field_of(options *given, const known_option *option) {
    return (char *)given + option->field;
}

/* ---- Help ---- */

static void print_option(const known_option *option) {
    enum { HELP_COLUMN = 27 };
    int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    width += printf("--%s %s", option->name, option->value ? option->value : "");
    printf("%*s%s\n", HELP_COLUMN - width, "", option->help);
}

void print_help(const command *which) {
    printf("usage: tickslot %s [OPTION]... %s\n%s\n\n%s\n\nOptions:\n", which->name,
           which->operands, which->summary, which->details);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (takes(which, &known[i]))
            print_option(&known[i]);
    printf("\nExample:\n  %s\n", which->example);
    exit(0);
}

/* ---- Reading ---- */

/* What getopt_long returns for the option: its letter, or else a number that no letter has. */
static int code_of(const known_option *option) {
    return option->letter ? option->letter : UCHAR_MAX + 1 + (int)(option - known);
}

static const known_option *option_with(int code) {
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (code_of(&known[i]) == code)
            return &known[i];
    return NULL;
}

/* A command's options, as getopt_long takes them. */
typedef struct getopt_tables {
    char letters[2 * COUNT_OF(known) + sizeof "+:"];
    struct option names[COUNT_OF(known) + 1];
} getopt_tables;

static getopt_tables tables_for(const command *which) {
    getopt_tables tables = {0};
    char *letter = tables.letters;
    struct option *name = tables.names;
    if (which->runs_its_operands)
        *letter++ = '+'; /* stop at the first operand */
    *letter++ = ':';     /* print nothing, and return ':' for a missing value */
    for (const known_option *option = known; option < known + COUNT_OF(known); option++) {
        if (!takes(which, option))
            continue;
        int argument = option->value ? required_argument : no_argument;
        *name++ = (struct option){option->name, argument, NULL, code_of(option)};
        if (option->letter)
            *letter++ = option->letter;
        if (option->letter && option->value)
            *letter++ = ':';
    }
    return tables;
}

/* `word` is the last that getopt_long finished with. */
static _Noreturn void refuse_option(const command *which, int code, const char *word) {
    if (code == ':')
        die("%s needs a value; see 'tickslot %s --help'", word, which->name);
    const char short_form[] = {'-', (char)optopt, '\0'};
    bool is_short = optopt && strncmp(word, "--", 2) != 0;
    die("%s has no option %s; see 'tickslot %s --help'", which->name, is_short ? short_form : word,
        which->name);
}

options read_options(const command *which, int argc, char **argv) {
    options given = {.comparison = DEFAULT_COMPARISON_RULES};
    getopt_tables tables = tables_for(which);
    for (int code; (code = getopt_long(argc, argv, tables.letters, tables.names, NULL)) != -1;) {
        const known_option *option = option_with(code);
        if (!option)
            refuse_option(which, code, argv[optind - 1]);
        if (is_help(option))
            print_help(which);
        if (option->read)
            option->read(field_of(&given, option), option->name, optarg);
        else
            *(bool *)field_of(&given, option) = true;
    }
    if (given.json && given.markdown)
        die("--json and --markdown both go to standard output, so give only one of them");
    given.operands = argv + optind;
    given.operand_count = (size_t)(argc - optind);
    if (given.operand_count < which->least_operands)
        die("%s needs %s, as in: %s", which->name, which->operands, which->example);
    return given;
}
