/* What the command keeps of the logs that it reads, and the steps that build it:
 *
 *     reader.c    finds the whole records in a stream of bytes
 *     decode.c    numbers a record's names, and packs its figures; the text is not kept
 *     spawners.c  sets apart the records that may hold a child process's time
 *     join.c      joins records into kernels
 *     choose.c    applies the filters and the roll-up, and sorts kernels into sections
 *
 * Commands then add kernels to a tally (tally.h) to get at their figures.
 * Every name here is interned, so names compare as pointers. */
#ifndef CLI_LOGBOOK_H
#define CLI_LOGBOOK_H

#include "dictionary.h"
#include "options.h"

enum { LOG_VERSION = 1, MAX_LINE_MIB = 64 };
enum { OLD, NEW, SIDES }; /* outside diff, every log is OLD */

typedef struct timer {
    const char *table, *id, *label;
    bool chosen; /* by --timer */
} timer;

/* A node of the call tree that all records share. Its parent has a lower index, or is NONE. */
typedef struct call_path {
    size_t parent, timer;
} call_path;

typedef struct counter {
    const char *table, *id, *label;
    bool is_fault;
} counter;

typedef struct process {
    const char *host, *program, *run; /* each may be null */
    uint64_t pid, ppid;
    uint64_t first_ns, last_ns; /* what its records cover */
    uint64_t named_records;
    int side;
    bool dated; /* first_ns and last_ns are times of day */
    bool spawner;
} process;

typedef struct record {
    const char *table, *name, *outer; /* the last two may be null */
    size_t process;
    uint64_t seq, outer_seq; /* 0 if the log does not say */
    uint64_t place;          /* among its process's named kernels, from 1 */
    uint64_t wall_ns, scope_ps;
    size_t size_counter; /* the one that --by names or, without --by, its first; or NONE */
    int64_t size;
    uint64_t started; /* a bit for each timer that it started, by its number modulo 64 */
    size_t packed;    /* where its figures are */
    size_t next;      /* the next record of its kernel, or NONE */
    bool unfinished, has_tree, after_a_child, apart;
} record;

/* One or more records. All the unnamed records of a process and table make one, with no name. */
typedef struct kernel {
    const char *table, *name, *outer;
    size_t process;
    size_t first, last; /* its records */
    size_t parent;      /* the kernel around it, which has a lower index; or NONE */
    size_t stretches;   /* its own records */
    size_t inner;       /* kernels inside it, at any depth */
    uint64_t lineage;   /* a hash of its table, its name and the names around it */
    uint64_t place, wall_ns;
    size_t size_counter;
    int64_t size;
    bool unfinished, apart;
} kernel;

typedef LIST(const kernel *) kernel_list;

/* Kernels whose times may be added up: those of one table, with the spawners' kept apart. */
typedef struct section {
    const char *table;
    bool apart;
    kernel_list kernels;
} section;

typedef struct logbook { /* starts as zeros, but for `chosen` */
    const options *chosen;
    dictionary names, timer_numbers, path_numbers, counter_numbers, process_numbers;
    LIST(timer) timers;
    LIST(call_path) paths;
    LIST(counter) counters;
    LIST(process) processes;
    LIST(record) records;
    LIST(unsigned char) packed;
    size_t logs;

    LIST(kernel) kernels;
    LIST(section) sections; /* those that are apart come last */
    bool several_tables;
    bool only_spawners; /* so nothing was set apart */
} logbook;

struct json_object;

/* Reads all that is whole. False, after a message, if the command should not go on. */
bool read_stream(logbook *book, FILE *stream, const char *name, int side);
/* Null, or what is wrong with the record. */
const char *add_record(logbook *book, struct json_object *object, int side);

void set_spawners_apart(logbook *book);
void join_records(logbook *book);
void choose_kernels(logbook *book);
/* Those three steps, once all is read. */
void assemble(logbook *book);
void free_logbook(logbook *book);

/* Reads and assembles `count` logs, of which the first `old_count` are OLD. Exits if they cannot be
 * read, or if an option names something that they do not hold. */
void load_logs(logbook *book, char *const *paths, size_t count, size_t old_count);

/* A record's figures are packed as integers, seven bits a byte:
 *
 *     the number of counters and faults, then for each: counter, value
 *     the number of timers, then for each:              timer, calls, total_ns, self_ns
 *     the number of nodes, then for each:               path, calls, self_ns, marks */
static inline uint64_t unpack(const unsigned char **at) {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        unsigned char byte = *(*at)++;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
}

#endif
