/* What the command keeps of the logs that it has read: their records, and a catalogue of what the
 * records name. The text of a log is not kept.
 *
 * A log repeats the same timers, call paths, counters and processes in line after line. The logbook
 * lists each once, in the order first seen, and everything else refers to it by its index in that
 * list. Every name is interned, so names compare as pointers.
 *
 * A logbook holds only what the logs say: what options choose and what analyses conclude is kept by
 * the layers above. */
#ifndef CLI_LOG_LOGBOOK_H
#define CLI_LOG_LOGBOOK_H

#include "../base/base.h"
#include "json.h"

/* A label is the first that the logs give, or else the id. Two timers may have the same label. */
typedef struct timer {
    const char *table, *id, *label;
    size_t id_size; /* its length */
} timer;

/* A node of the call tree that all records share. Its parent has a lower index, or is NONE. */
typedef struct call_path {
    size_t parent, timer;
} call_path;

/* A counter of the user's, or a kind of fault. */
typedef struct counter {
    const char *table, *id, *label;
    bool is_fault;
} counter;

/* Tags come in lists that are sorted by name, and end with a null name. The lists are interned too.
 */
typedef struct tag {
    const char *name, *value;
} tag;

/* Null if the list, which may be null, has no such tag. */
const char *value_of_tag(const tag *tags, const char *name);

/* Every figure whose name ends in _ns is in its clock's unit, but for children_ns. */
typedef struct log_clock {
    const char *name, *unit;
} log_clock;

#define ELAPSED_CLOCK "monotonic"

/* Which build a log is of, in a comparison. Outside one, every log is OLD. */
enum { OLD, NEW, SIDES };

typedef struct process {
    const char *id, *host, *program, *run; /* each may be null */
    const char *runtime; /* the shared library with this copy of tickslot; null in a program */
    uint64_t pid, ppid;
    uint64_t first_ns, last_ns; /* what its records cover */
    uint64_t date_ns;           /* when its first record began, on any clock of time; else 0 */
    uint64_t named_records;
    uint64_t peak_kib;    /* the most that a record gives; 0 if the log does not say */
    uint64_t children_ns; /* likewise */
    int side;             /* a log that is read for both sides gives each its own processes */
    bool has_cpu;         /* some record of it tells how long it waited */
    bool dated;           /* first_ns and last_ns are times of day */
} process;

/* A run of a command, as `record` or `ab` measured it from outside. A figure is 0 if not known. */
typedef struct outside_run {
    const char *name; /* as its processes have it */
    const char *pair; /* shared with the other side's run, if the two were made at once; or null */
    uint64_t elapsed_ns, cpu_ns, peak_kib; /* whatever the log's clock */
    uint64_t status;
    uint64_t lost_threads; /* they died with kernels that have no record */
    bool timers_logged;    /* if not, the log has nothing else of it */
    int side;
} outside_run;

/* What a side's logs say of their own gaps. */
typedef struct log_gaps {
    uint64_t limit_bytes;    /* the size at which a log stopped, or 0 */
    uint64_t lost_threads;   /* they died with kernels that have no record */
    uint64_t late_records;   /* they came after their run had ended */
    uint64_t faulty_records; /* their process ran out of memory, or lost its counter */
    uint64_t damaged_lines;  /* the reader skipped some of each */
    bool has_deaths;         /* some record was added for a process that died */
} log_gaps;

/* The three lists of figures that a record has. */
typedef enum figure_kind { OF_COUNTERS, OF_TIMERS, OF_PATHS, FIGURE_KINDS } figure_kind;

/* Where a record's figures are stored. Only a figure_walk looks inside. */
typedef struct packed_figures {
    size_t start;
    uint32_t sizes[FIGURE_KINDS];
} packed_figures;

/* A timer's self time, and how far from the start of its record's figures that is stored. */
typedef struct stored_time {
    uint64_t self_ns;
    size_t offset;
} stored_time;

/* What a whole cost is of. The two kinds of set are not in a log: the analysis makes them. */
typedef enum cost_kind {
    FRONT_END_COST,
    BACK_END_COST,
    LINK_COST,
    HEADER_COST,
    TEMPLATE_COST,
    FUNCTION_COST,
    LOGGED_COST_KINDS,
    TEMPLATE_SET_COST = LOGGED_COST_KINDS,
    FUNCTION_SET_COST,
    COST_KINDS
} cost_kind;

/* As logs and answers have them: "header", "template set". */
extern const char *const cost_kind_names[COST_KINDS];

/* One entry of an imported file's `costs`. */
typedef struct cost_span {
    const char *name;
    uint64_t ns;      /* with all that is inside it */
    uint64_t part_ns; /* a function's code generation, or a link's LTO */
    uint32_t depth;   /* how many spans of its kind are around it */
    cost_kind kind;
} cost_span;

/* One line of a log. docs/log-format.md says what the keys mean. */
typedef struct record {
    const char *table; /* "" if the log does not say */
    const char *name;  /* null for a thread's time outside named kernels */
    const char *outer; /* the name of the kernel around it, or null */
    const tag *tags;   /* null if it has none */
    size_t process;
    uint64_t key;
    uint64_t thread;         /* 0 if the log does not say */
    uint64_t start_ns;       /* likewise, and on any clock but elapsed time */
    uint64_t seq, outer_seq; /* 0 if the log does not say */
    uint64_t place;          /* among its process's named kernels, from 1: seq, if there is one */
    uint64_t wall_ns, scope_ps;
    uint64_t cpu_ns; /* at most wall_ns, and just that if the log does not say */
    uint64_t folded; /* how many short kernels have no record, and are counted in this one */
    packed_figures figures;
    uint32_t first_cost, cost_count; /* in the logbook's costs */
    bool has_key, has_cpu, unfinished;
    bool at_exit;  /* it is unfinished only because another thread called exit */
    bool has_tree; /* if not, its paths are its timers, all at the top */
} record;

/* A place in the compiler's code. Any of the names may be null, and the line 0. */
typedef struct spot_place {
    const char *function, *file, *module;
    const char *inlined_in, *called_at; /* the real function that holds it, and where */
    uint64_t line;
} spot_place;

/* What one timer spent at one place. */
typedef struct spot {
    size_t timer;            /* NONE for unaccounted time */
    const spot_place *place; /* interned */
    uint64_t ns, samples;    /* no samples if the figure is an exact count */
} spot;

typedef LIST(spot) spot_list;

/* The hotspots of one table in one run. */
typedef struct run_spots {
    spot_list all;
    size_t records;    /* how many the log has of that table and run */
    bool lacks_system; /* the system's own code could not be sampled */
} run_spots;

typedef struct record_spots {
    const run_spots *run; /* null if that has no hotspots */
    spot_list own;        /* it may lack the smallest */
} record_spots;

typedef struct hotspot_store {
    record_spots *of_record; /* null unless some record's run has hotspots */
    bool on_side[SIDES];
    uint64_t sample_ns; /* the most that a sample is worth; 0 for exact counts */

    /* The rest is hotspots.c's own. */
    LIST(struct hotspot_line) lines;
    LIST(struct logged_sum) sums;
    run_spots *runs;
    dictionary places;
} hotspot_store;

typedef struct logbook {  /* starts as zeros */
    LIST(record) records; /* in the order read */
    LIST(timer) timers;
    LIST(call_path) paths;
    LIST(counter) counters;
    LIST(process) processes;
    LIST(outside_run) runs;
    LIST(cost_span) costs;
    hotspot_store hotspots;
    size_t logs; /* how many have been read */
    log_gaps gaps[SIDES];

    /* If this is set before the first log is read, the records of inner kernels are passed over. */
    bool wants_only_costs;

    /* Clocks are never mixed, so a logbook keeps the records of only one: the first that it meets
     * with the wanted name. That may be set before the first log is read; null takes any name. */
    const char *wanted_clock;
    log_clock clock;            /* zeros until a record is kept */
    bool has_system_time;       /* it is the system's elapsed or processor time, for certain */
    LIST(log_clock) clocks_met; /* that one, and those whose records were passed over */

    /* The rest is the log layer's own. */
    dictionary names, tag_lists, timer_numbers, path_numbers, counter_numbers, process_numbers;
    dictionary clock_numbers;
    LIST(unsigned char) packed;
    size_t last_index;            /* of the timer or path that was packed last */
    LIST(stored_time) last_times; /* by timer */
} logbook;

bool wants_clock(const logbook *book, log_clock clock);

static inline bool counts_time(const logbook *book) {
    return tks_is_time(book->clock.unit);
}

/* Only such a clock goes on while a thread waits, and tells when a record ended. */
static inline bool counts_elapsed_time(const logbook *book) {
    return counts_time(book) && !strcmp(book->clock.name, ELAPSED_CLOCK);
}

/* Such a clock gives the same counts whenever a program does the same work. */
static inline bool is_exact_clock(const char *name) {
    return name && (!strcmp(name, "blocks") || !strcmp(name, "instructions"));
}

void free_logbook(logbook *book);
/* Drops the OLD side, and makes the NEW one OLD, so that the next log can be read beside it. The
 * OLD side must have been read first, and the hotspots not yet linked. The catalogue stays. */
void drop_old_side(logbook *book);

/* ---- A record's figures ---- */

/* There is one way to walk them:
 *
 *     for (figure_walk each = figures_of(book, r, OF_TIMERS); next_figures(&each);)
 *         self_ns[each.index] += each.self_ns;
 *
 * They come in the log's order, counters before faults, and a path after its parent. An index may
 * come more than once: add them up. None of the unsigned figures is above INT64_MAX.
 *
 * Figures are most of a log, and most are small, so they are stored seven bits to a byte. The top
 * bit of a byte says that another follows. A counter is its index and value. A timer or a path is:
 *
 *     a head       one byte: the flags below, and above them `calls`, if that is small
 *     calls        if it is not small
 *     self_ns      or, for a path with the same as its timer, where in the record that has it
 *     index        unless it is one more than the last
 *     an extra     unless it is 0: what a timer's total_ns has over self_ns, or a path's marks */

/* The figures that a kind does not have stay 0. */
typedef struct figure_walk {
    size_t index;            /* in the logbook's counters, timers or paths */
    int64_t value;           /* of a counter */
    uint64_t calls, self_ns; /* of a timer or a path */
    uint64_t total_ns;       /* of a timer */
    unsigned marks;          /* of a path */

    /* The rest is the walk's own. */
    figure_kind kind;
    const logbook *book;
    size_t record_start, at, end;
} figure_walk;

enum {
    HEAD_HAS_INDEX = 1,
    HEAD_HAS_EXTRA = 2,
    HEAD_SHARES_TIME = 4,
    HEAD_CALLS_SHIFT = 3,
    MANY_CALLS = 31 /* in a head, for this many or more */
};

static inline figure_walk figures_of(const logbook *book, const record *r, figure_kind kind) {
    size_t start = r->figures.start;
    for (figure_kind earlier = OF_COUNTERS; earlier < kind; earlier++)
        start += r->figures.sizes[earlier];
    return (figure_walk){.index = NONE, /* so one more is 0 */
                         .kind = kind,
                         .book = book,
                         .record_start = r->figures.start,
                         .at = start,
                         .end = start + r->figures.sizes[kind]};
}

static inline uint64_t unpack_figure(const unsigned char *packed, size_t *at) {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        unsigned char byte = packed[(*at)++];
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
}

/* Moves to the first or the next entry. False if there is none. It is always inlined, so that the
 * walk stays in registers. */
__attribute__((always_inline)) static inline bool next_figures(figure_walk *walk) {
    if (walk->at == walk->end)
        return false;
    const unsigned char *packed = walk->book->packed.at;
    if (walk->kind == OF_COUNTERS) {
        walk->index = (size_t)unpack_figure(packed, &walk->at);
        walk->value = (int64_t)unpack_figure(packed, &walk->at);
        return true;
    }
    unsigned head = packed[walk->at++];
    walk->calls = head >> HEAD_CALLS_SHIFT;
    if (walk->calls == MANY_CALLS)
        walk->calls = unpack_figure(packed, &walk->at);
    walk->self_ns = unpack_figure(packed, &walk->at);
    if (head & HEAD_SHARES_TIME) {
        size_t of_timer = walk->record_start + (size_t)walk->self_ns;
        walk->self_ns = unpack_figure(packed, &of_timer);
    }
    walk->index++;
    if (head & HEAD_HAS_INDEX)
        walk->index = (size_t)unpack_figure(packed, &walk->at);
    uint64_t extra = head & HEAD_HAS_EXTRA ? unpack_figure(packed, &walk->at) : 0;
    if (walk->kind == OF_TIMERS)
        walk->total_ns = walk->self_ns + extra;
    else
        walk->marks = (unsigned)extra;
    return true;
}

/* ---- Filling it: logbook.c ---- */

/* Takes the parsed lines of one log. */
typedef struct decoder decoder;
decoder *new_decoder(logbook *book, int side);

/* 0 if the object has none. */
uint64_t version_of(const json_value *object);

/* Adds a record of a version that is known, unless it is of another clock than the logbook, or only
 * marks the limit, a run or its hotspots. Returns null, or what is wrong with the record. */
const char *add_record(decoder *d, const json_value *object);
/* At the end of the log. It frees the decoder. */
void finish_decoder(decoder *d);

/* ---- Its hotspots: hotspots.c ---- */

/* Takes a line that has the key "hotspots". Returns null, or what is wrong with it. */
const char *add_hotspots(logbook *book, const json_value *object, log_clock clock, int side);
/* Call it once, after the last log. Until then, the logbook shows no hotspots. */
void link_hotspots(logbook *book);
void drop_old_hotspots(logbook *book); /* for drop_old_side */
void free_hotspots(logbook *book);

#endif
