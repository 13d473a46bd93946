/* The files that the command writes: drafts, which are the one way in which it replaces a file;
 * scratch files and folders; and the logs of runs. Whatever fails here says why on stderr. */
#ifndef CLI_COMMANDS_DRAFT_H
#define CLI_COMMANDS_DRAFT_H

#include "../base/base.h"

#include <dirent.h>
#include <sys/types.h>

/* ---- Drafts: draft.c ---- */

typedef struct draft {
    char *name;       /* of the file, for messages */
    char *final_path; /* absolute, with links followed; null if there is no file to replace */
    char *path;       /* the draft's own, absolute; null for a device or a pipe */
    FILE *stream;     /* it appends, so other programs may write to `path` as well */
    bool is_on_disk;
    struct draft *next;
} draft;

typedef enum file_kind { A_LOG, NOT_A_LOG } file_kind;

/* Exits if the name looks like a slip, as in `html -o *.log`: it is a trace, or one of the
 * command's inputs, or a log that something else would replace. */
void refuse_to_lose(const char *name, file_kind written, char *const *inputs, size_t input_count);
/* Whether it is a device or a pipe, or names a descriptor, as /dev/stdout does. */
bool is_special(const char *name);
bool is_open_as(const char *name, int descriptor);
/* In bytes; 0 if it is not there. */
uint64_t size_of_file(const char *path);

/* Null if the file cannot be written. */
draft *open_draft(const char *name);
/* For the -o of a command, where "-" is standard output. Does refuse_to_lose, and exits on an
 * error. */
draft *open_output(const char *name, file_kind written, char *const *inputs, size_t input_count);
/* A draft that is never finished, in this folder. Exits if there can be none. */
draft *open_scratch_draft(const char *folder);
/* Gives it the permissions of the file at this path. */
void copy_permissions(draft *file, const char *path);
/* Adds all that the path holds. */
bool copy_into_draft(draft *file, const char *path);
/* Hands what is in the stream to the system. False if any write has failed. */
bool has_written(draft *file);
/* Has all that was written reach the disk. After this, finishing needs no more room. */
bool flush_draft(draft *file);

/* Each of these frees the draft. */
bool finish_draft(draft *file);
/* For what can be made again. It waits for the disk only if there is an earlier file to lose. */
bool finish_remakeable_draft(draft *file);
void discard_draft(draft *file);

/* The signals by which a user or a job's runner ends the command. */
enum { ENDING_SIGNALS = 5 };
extern const int ending_signals[ENDING_SIGNALS];

/* ---- Scratch files, which have no name, so that none is ever left behind ---- */

/* An empty file, which the programs that are run do not inherit. Exits if there can be none. */
FILE *new_scratch_file(void);
/* A scratch file with all that the path gives, to be read from its start. Exits on an error. */
FILE *scratch_copy_of(const char *path);
FILE *scratch_copy_of_stream(FILE *original, const char *name);
/* Copies from where `from` stands to its end. False, with errno set, on an error. */
bool copy_rest(FILE *from, FILE *to);

/* ---- Private folders, in which a run leaves files for the command: folder.c ---- */

typedef struct private_folder {
    char *path; /* absolute, since a build changes folder */
    DIR *listing;
    struct private_folder *next;
} private_folder;

/* TMPDIR, or else /tmp. */
const char *temporary_folder(void);
/* In that if `parent` is null. It is removed at exit, if not before. Null if it cannot be made.
 */
private_folder *new_private_folder(const char *parent, const char *purpose);
/* The same in TMPDIR, but it exits if there can be none. */
private_folder *new_temporary_folder(const char *purpose);
/* A descriptor to read from, or -1. */
int open_in_folder(const private_folder *folder, const char *name);
/* The name of a file, or null. */
const char *next_in_folder(private_folder *folder);

/* To these, null is an empty folder. */
const char *first_in_folder(private_folder *folder);
bool is_in_folder(const private_folder *folder, const char *name);
void remove_private_folder(private_folder *folder);

/* ---- The logs of runs: log_file.c ---- */

typedef struct log_file {
    draft *file;      /* that the runs write to */
    char *name;       /* as the user gave it; null if the log is only read back */
    char *path;       /* the same, absolute and with links followed */
    char *settled_as; /* where it is to be read in the end, or null if nowhere */
    uint64_t size;    /* when the last run began, or ended */
    bool appends;     /* the earlier log is to go before it */
    bool has_records; /* of some run */
    bool has_writers; /* a process has outlived its run */
} log_file;

/* Exits if the log could not be written. The name may be null. */
log_file open_log(const char *name, bool appends);

/* Since `size` was noted. */
bool has_new_records(const log_file *log);
/* Exits on an error. */
FILE *read_new_records(const log_file *log);
void drop_new_records(log_file *log);

typedef enum runs_outcome { RUNS_ENDED, RUNS_FAILED, RUNS_INTERRUPTED, RUNS_SPOILT } runs_outcome;

/* Puts up to two logs where they belong, and says so if that is not the usual place. False, after a
 * message, if something cannot be written; the earlier logs then stay. */
bool settle_logs(log_file *const *logs, size_t count, runs_outcome outcome);

#endif
