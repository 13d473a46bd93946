/* A selection is what every analysis takes as its input: the kernels and timers of a logbook that
 * the user asked about. It is made in three steps:
 *
 *     join.c       joins records into kernels
 *     waiting.c    measures their waiting, and sets apart their idle time
 *     selection.c  picks the wanted ones, and sorts them into sections
 *
 * A section holds kernels whose times may be added up. Two tables may time the same ticks, so no
 * analysis adds one section to another.
 *
 * A selection, and every result that is made from it, lives until the command exits. Only what is
 * made again for each kernel, section, run or log is freed. */
#ifndef CLI_ANALYSIS_SELECTION_H
#define CLI_ANALYSIS_SELECTION_H

#include "../log/logbook.h"

#include <regex.h>

/* ---- Kernels ---- */

/* A kernel is what a user means by one compile: one or more records of a log. It holds no figures
 * of its own but its times. To get at the rest, add it to a tally.
 *
 * The unnamed records of a process and table make one kernel, whose name is null. */
typedef struct kernel {
    const char *table, *name, *outer; /* the names are as --rename left them */
    const tag *tags;                  /* as in a record */
    const char *group;                /* its name or a tag's value, under --group-by; or null */
    size_t process;
    size_t first, last; /* its records, which kernel_set.next_record links */
    size_t parent;      /* the kernel around it, which has a lower index; or NONE */
    size_t stretches;   /* how many records are its own, and not rolled into it */
    size_t threads;     /* how many threads those ran on */
    size_t inner;       /* how many kernels are inside it, at any depth */
    /* What it is known by between runs: a hash of its table, and of the names and tags of itself
     * and the kernels around it. A key may be an address, so it has no part in this. */
    uint64_t lineage;
    uint64_t key, place;
    uint64_t wall_ns;    /* as logged, summed over its records. Mostly, net_ns is wanted */
    uint64_t idle_ns;    /* the part spent asleep outside all timers; 0 if it has a name */
    uint64_t start_ns;   /* of its earliest record */
    uint64_t elapsed_ns; /* from its first start to its last end; 0 if the log does not tell */
    size_t size_counter; /* NONE if it has no size */
    int64_t size;
    bool has_key, unfinished;
    bool at_exit;         /* each of its unfinished records was only left at a normal exit */
    bool is_in_own_group; /* under `inclusive`, a kernel of its group has its figures already */
} kernel;

/* Takes in how one more record, or inner kernel, ended. */
static inline void add_ending(kernel *k, bool unfinished, bool at_exit) {
    if (unfinished)
        k->at_exit = at_exit && (k->at_exit || !k->unfinished);
    k->unfinished |= unfinished;
}

/* Takes in the time, the ending and the size of a kernel inside it. */
static inline void add_inner_kernel(kernel *outer, const kernel *inner) {
    outer->wall_ns = plus(outer->wall_ns, inner->wall_ns);
    add_ending(outer, inner->unfinished, inner->at_exit);
    if (outer->size_counter == NONE)
        outer->size_counter = inner->size_counter;
    if (outer->size_counter == inner->size_counter)
        outer->size = signed_plus(outer->size, inner->size);
}

/* Its time without the idle part. A tally leaves out the same. */
static inline uint64_t net_ns(const kernel *k) {
    return minus(k->wall_ns, k->idle_ns);
}

typedef LIST(const kernel *) kernel_list;

/* Every kernel of a logbook. */
typedef struct kernel_set {
    LIST(kernel) kernels;
    size_t *next_record; /* by record: the next of the same kernel, or NONE */
} kernel_set;

/* ---- What the user asks for ---- */

/* Each is a name or a glob. */
typedef string_list pattern_list;

/* A tag's name, and a value or a glob. */
typedef struct tag_pattern {
    char *name;
    const char *value;
} tag_pattern;

typedef LIST(tag_pattern) tag_patterns;

/* An empty list of patterns leaves out nothing. */
typedef struct filters {
    pattern_list kernels, skipped_kernels, tables;
    pattern_list timers; /* by id or label */
    tag_patterns tags;   /* each tag that is named must match one of its patterns */
    bool roll_up;
} filters;

bool matches(const pattern_list *patterns, const char *name);
bool wants_table(const filters *wanted, const char *table);

typedef struct rename_rule {
    regex_t *pattern;
    const char *text; /* \1 to \9 stand for the pattern's groups, and \\ for a backslash */
} rename_rule;

typedef LIST(rename_rule) rename_rules;

/* Adds a rule written as REGEX=TEXT, which parts at its last '=' and must outlive the list. Returns
 * null, or what is wrong with it. */
char *add_rename_rule(rename_rules *rules, const char *written);

/* In place of a tag's name, to group kernels by their own. */
#define BY_NAME "name"

typedef struct selection_rules { /* zeros select everything */
    filters wanted;
    const char *size_name;   /* the counter that is a kernel's size, or null */
    string_list later_sizes; /* other counters that `scaling` may fit a pass against */
    rename_rules renames;
    const char *group_by;   /* BY_NAME, a tag's name, or null */
    bool section_per_group; /* for analyses that take each group apart */
    bool with_spawners;     /* count idle time too */
    bool inclusive;         /* each kernel has the figures of those inside it too */
} selection_rules;

/* ---- What the logs leave out ---- */

/* This is a fact about a side's whole logs, so no filter changes it. A kernel is missing if inner
 * records name it, and it has no record in their process and table. A process that is killed leaves
 * its open kernels so. */
typedef struct omissions {
    size_t missing_kernels;
    const record *first_orphan; /* the first record that names a missing kernel, or null */
    uint64_t folded_kernels;    /* their figures are in other records, so no sum lacks them */
    log_gaps gaps;
} omissions;

/* Whether sums over the logs may be too low. A gate must then not pass. */
bool may_lack_records(const omissions *found);
/* Whether the records that are there may be wrong. A gate must then not fail either. */
bool may_mislead(const omissions *found);

/* ---- Waiting ---- */

typedef struct record_wait {
    uint64_t idle_ns;
    uint64_t child_ns;  /* the most of the other waiting that can have been for a logged child */
    bool is_unmeasured; /* its process ran children, and logs no cpu_ns */
} record_wait;

/* How some kernels waited, to tell the user. It starts as zeros. */
typedef struct waiting {
    uint64_t idle_ns;
    uint64_t net_ns;             /* their time, without that */
    uint64_t child_ns, other_ns; /* the parts of net_ns that were off the processor */
    bool is_unmeasured;
} waiting;

/* ---- The selection ---- */

typedef struct section {
    const char *table;
    /* Under section_per_group, that of all its kernels. It is null for those that lack the tag or a
     * name, which come last, and whenever the sections are not split. */
    const char *group;
    kernel_list kernels; /* in the order of the log */
    size_t slots;        /* the size of an array that slot_of indexes */
} section;

typedef struct shown_timer {
    const char *id, *label; /* the id stands in for a label that its table repeats */
    size_t slot;            /* from 1, among the timers of its table */
    bool chosen;
} shown_timer;

typedef struct selection {
    const logbook *book;
    filters wanted;         /* its patterns are still the rules' */
    kernel_set all;         /* those that the filters left out too */
    shown_timer *timers;    /* by index in the logbook */
    LIST(section) sections; /* by table, then by group; both sides' kernels are in each */
    record_wait *waits;     /* by record */
    omissions omitted[SIDES];
    struct ledger_store *ledgers; /* for tallies */
    const char *group_by;         /* as in the rules */
    rename_rules renames;         /* likewise */
    struct inner_figures *inner;  /* by kernel, if the rules said `inclusive`; else null */
    bool split_by_group;          /* each section is one group of a table */
    bool has_sides;               /* the logs are OLD and NEW, as in a comparison */
    bool several_tables, several_runs;
    bool filters_timers;     /* then a kernel's time is the self time of the chosen timers */
    bool by_size;            /* the rules named the size */
    string_list later_sizes; /* as in the rules */
} selection;

/* The logbook must outlive the selection, and take no more records. */
selection select_from(const logbook *book, const selection_rules *rules);
/* The selection that section_per_group would have given. */
selection split_into_groups(const selection *whole);

/* inclusive.c. Gives each kernel the time, the size and the timers of all that are inside it. The
 * sections then overlap, so the selection serves only to rank kernels and groups. */
void include_inner_kernels(selection *input);

/* The counter that the rules named as the size. NONE if they named none, or no kernel has it. */
size_t named_size_counter(const selection *input);
/* Whether the name is the counter's id or label, in either case of letters. */
bool names_size(const char *name, const counter *c);
bool is_later_size(const selection *input, const counter *c);
/* How some of the selected kernels waited. */
waiting waiting_in_table(const selection *input, const section *first_of_table);
waiting waiting_in_section(const selection *input, const section *s);
waiting waiting_in_kernel(const selection *input, const kernel *k);

/* For arrays that serve one section: those need no room for other tables' timers. Unaccounted time,
 * which is timer NONE, has a slot too. */
static inline size_t slot_of(const selection *input, size_t timer_index) {
    return timer_index == NONE ? 0 : input->timers[timer_index].slot;
}

static inline const process *process_of(const selection *input, const kernel *k) {
    return &input->book->processes.at[k->process];
}

/* ---- The steps before picking ---- */

typedef struct nesting {
    size_t outer; /* the record around this one; NONE if there is none, or the log lacks it */
    size_t depth; /* 1 if `outer` is NONE */
    /* The record whose time leaves this one's out: `outer`, or else its thread's unnamed record. It
     * is later in the log, or NONE. */
    size_t holder;
    uint64_t span_ns; /* from its start to its end: its own time, and that of all that it holds */
} nesting;

/* One for each record. The caller frees them. */
nesting *find_nesting(const logbook *book);
omissions find_omissions(const logbook *book, const nesting *nested, int side);

typedef struct renamer { /* starts as zeros, but for the rules */
    rename_rules rules;
    dictionary old_names, new_names;
    string_list results; /* by number in old_names */
} renamer;

/* Takes an interned name or null, and gives the same. */
const char *renamed(renamer *r, const char *name);

/* `size_name` names the counter that is a kernel's size. If it is null, a kernel's first counter
 * stands in for its size, and has no say in joining. */
kernel_set join_records(const logbook *book, const nesting *nested, const char *size_name,
                        renamer *names);

/* One for each record. Also fills in each kernel's idle_ns. */
record_wait *measure_waits(const logbook *book, const nesting *nested, kernel_set *set,
                           bool sets_idle_apart);

#endif
