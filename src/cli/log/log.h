/* Logs as files: reader.c reads them, and writer.c writes the records that the command adds.
 * docs/log-format.md says what the keys mean. */
#ifndef CLI_LOG_LOG_H
#define CLI_LOG_LOG_H

#include "logbook.h"

/* The keys that a thread's records share. A string is null if they leave it out. */
typedef struct record_origin {
    const char *process, *host, *program, *run, *table, *runtime, *clock, *unit;
    uint64_t pid, ppid, thread;
} record_origin;

/* ---- Reading ---- */

enum { LOG_VERSION = 2, MAX_LINE_MIB = 64 };

/* Reads a file, or standard input if the path is "-". False, after a message, if the command should
 * not go on: the file cannot be read, is not a log, is of a later version or has too long a line.
 *
 * What is not a whole record gets a message too, and so does a log with none. Neither is a failure:
 * compare records.count before and after to learn whether anything was read. */
bool read_log(logbook *book, const char *path, int side);

/* The same for an open stream, which stays open. The name is for messages. */
bool read_stream(logbook *book, FILE *stream, const char *name, int side);

/* For a look at a few keys, with no logbook and no message. The result is null if there is no whole
 * object, and is good until either is called again. */
const json_value *parse_object(const char *text);
const json_value *next_record_in(FILE *log);
/* The object may be null. The dictionary keeps the strings. */
record_origin origin_of(const json_value *object, dictionary *strings);

/* ---- Writing ---- */

typedef struct new_timer {
    const tks_text *id; /* from append_quoted: many records share it, so it is quoted once */
    uint64_t calls, total_ns, self_ns;
} new_timer;

/* What is null or zero here is left out of the line, where the format allows that. */
typedef struct new_record {
    record_origin origin;
    const char *name, *outer;
    uint64_t seq, outer_seq;
    const tag *tags;
    size_t tag_count;
    uint64_t key;
    bool has_key, unfinished;
    uint64_t start_ns, wall_ns, scope_ps;
    const new_timer *timers;
    const tks_path *tree;
    const cost_span *costs;
    size_t timer_count, node_count, cost_count;
    bool is_imported;           /* then it lacks the keys that no trace can fill */
    bool is_of_run;             /* and of no thread or kernel */
    const outside_run *outside; /* makes it the line that closes a run */
} new_record;

/* The writer's form must be JSON_LINES. */
void write_record(json_writer *out, const new_record *r);
/* The same in two halves, between which the caller may add keys. */
void begin_line_of(json_writer *out, const new_record *r);
void end_line_of(json_writer *out, const new_record *r);

#endif
