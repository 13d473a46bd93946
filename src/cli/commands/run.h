/* The runs of `record` and `ab`. A session has one job or two, and makes its runs in rounds:
 *
 *     session runs = {.rules = &rules, .jobs = {...}, .job_count = 1};
 *     begin_session(&runs);
 *     make_rounds(&runs, WARM_UP_RUN, 0, rules.warmups);
 *     make_rounds(&runs, MEASURED_RUN, 0, rules.runs);
 *     end_session(&runs);
 *     explain_last_run(&runs.jobs[0]); */
#ifndef CLI_COMMANDS_RUN_H
#define CLI_COMMANDS_RUN_H

#include "../log/convert.h"
#include "hotspots.h"
#include "launch.h"

/* ---- What all runs get alike: conditions.c ---- */

typedef struct pipe_state {
    int waiting; /* bytes */
    bool at_end;
} pipe_state;

typedef enum input_kind { NAMED_FILE, COPIED_STREAM, OWN_FILE, OWN_PIPE, OWN_DEVICE } input_kind;

typedef struct run_input {
    input_kind kind;
    const char *path;    /* of a named file */
    FILE *file;          /* the named file as last opened, or the copy of a stream; or null */
    off_t start;         /* of our own file */
    pipe_state at_first; /* of our own pipe */
    bool was_given;      /* to some run */
} run_input;

/* `name` is the value of --input, or null for our own standard input. */
run_input open_input(const char *name);
/* One that gives the same, and can be read at the same time. Not for our own standard input. */
run_input twin_of(const run_input *input);
/* Whether another run would get less than the first did. */
bool is_spent(const run_input *input);
/* A descriptor for the next run to read, which stays the input's own. Exits if there is none. */
int input_for_run(run_input *input);

/* Holds for every program that is started from now on. `name` is from --clock; if that is null, the
 * user's TICKSLOT_CLOCK stands. Returns the clock's name, or null if neither gives one. For an
 * exact clock, it also turns address randomisation off where it may. */
const char *ask_for_clock(const char *name);

/* Whether the log has gained a record of another clock than was asked for. */
bool has_other_clock(const log_file *log);
void explain_other_clock(const char *program);

/* Keeps the command, and whatever it starts meanwhile, on one core. Exits, with the reason, if that
 * cannot be done. */
void pin_to_one_core(void);
/* Programs that have been started stay pinned. */
void unpin(void);

/* ---- The traces that a run leaves: import.c ---- */

typedef struct trace_file {
    char *path;
    size_t folder_size; /* how much of the path names the folder that was searched; 0 if none was */
    uint64_t version;   /* changes when the file is written */
    uint64_t size;
} trace_file;

typedef struct trace_files { /* starts as zeros */
    LIST(trace_file) list;   /* each folder's in order of their names */
    dictionary inodes;
} trace_files;

void free_trace_files(trace_files *found);

typedef struct importer { /* starts as zeros, but for the first four */
    const string_list *kernel_events;
    bool wants_only_costs;
    const char *run;   /* or null */
    bool keeps_folder; /* in the name of a file's kernel */

    size_t traces, skipped, packed, failed;
    conversion_tally tally;
} importer;

/* Warns of what the traces so far do not show. */
void tell_what_traces_lack(const importer *work);

/* Call it before the run. The caller frees the result. */
dictionary note_old_traces(const string_list *places);
/* False, after a message, if a place cannot be read. */
bool find_new_traces(trace_files *files, const string_list *places, dictionary *before);
/* False if a trace cannot be read, which gets a message, or if the command is interrupted among
 * them: then the run's records are taken back. */
bool import_traces(importer *work, const trace_files *files, log_file *log);

/* For each file and folder, a bit for each side that wrote there. */
typedef index_map trace_writers;

void note_writer(trace_writers *writers, const trace_files *files, int side);
/* Adds that side's files to `own`. False, after a message, if that cannot be told of some file. */
bool pick_own_traces(trace_files *own, const trace_files *files, trace_writers *writers, int side);

/* ---- Runs: run.c ---- */

/* What the user asked of the runs. */
typedef struct run_rules {
    size_t runs; /* 0 if not given */
    size_t warmups;
    string_list prepare; /* none, one for all commands, or one for each */
    const char *input;   /* null if not given */
    uint64_t timeout_ns; /* for each run; 0 if not given */
    bool ignore_failure;
    bool together;             /* for `ab`: make the runs in pairs */
    bool hotspots;             /* find where in the code the time goes */
    bool append;               /* for `record`: add to the log */
    const char *keep_in;       /* for `ab`: a folder for the logs, or null */
    string_list imports;       /* where the runs leave traces */
    string_list kernel_events; /* of those traces, and of `import` */
} run_rules;

/* An UNTIMED_RUN is measured only from outside. It must follow some measured run. */
typedef enum run_kind { WARM_UP_RUN, MEASURED_RUN, UNTIMED_RUN } run_kind;

/* No further run should follow any but the first. */
typedef enum run_verdict {
    RUN_COUNTS,
    RUN_INTERRUPTED,
    RUN_FAILED,
    PARTNER_FAILED,
    NOT_STARTED,
    PREPARE_FAILED,
    INPUT_SPENT,
    LOG_LOST,
    TRACE_UNREAD,
    NO_TRACE,
    OTHER_CLOCK,
    NOTHING_LOGGED
} run_verdict;

typedef struct run_result {
    run_verdict verdict;
    ending ending; /* of the last program that ran */
    size_t deaths_in_kernels;
    char last_output[2000]; /* of a quiet job */
    size_t last_output_size;
} run_result;

/* A command to be timed, and how its runs have gone. */
typedef struct job {
    char *const *argv;
    const char *shown_as; /* the program or the command line, for messages */
    const char *role;     /* as in "the old command" */
    const char *prepare;  /* for the shell; or null */
    log_file log;
    int side;
    bool is_quiet; /* its output is shown only if a run goes wrong */

    run_result last;
    last_words last_words;
    /* Of its measured and untimed runs. */
    size_t runs_logged, runs_failed, runs_timed_out;
    int last_failure; /* a status */
    /* Of the runs that log no timers. */
    size_t unlogged_deaths;
    series elapsed, waited; /* of untimed runs; the second is elapsed time over processor time */
} job;

typedef struct session { /* starts as zeros, but for the first three */
    const run_rules *rules;
    job jobs[SIDES];
    size_t job_count;

    run_input inputs[SIDES]; /* the second is only for pairs */
    importer traces;
    trace_writers writers;
    bool has_failed, is_spoilt; /* some run has; the logs are of no use */
    bool was_partly_watched;
    bool takes_samples;                  /* for hotspots; else they are counted */
    bool has_cut_trails, lacks_hotspots; /* some run has, or does */
} session;

void begin_session(session *runs);
/* Makes the rounds from number `first` up to `end`, or until a run does not count. */
void make_rounds(session *runs, run_kind kind, size_t first, size_t end);
/* Whether each job's last run counts. */
bool goes_on(const session *runs);
/* Settles the logs. False, after a message, if that fails. */
bool end_session(session *runs);

/* Each of these says on stderr what went wrong, if anything did. */
void explain_last_run(const job *work);
void tell_ignored_failures(const job *work);

#endif
