/* The logs that `record` and `ab` write.
 *
 * Programs write straight to the user's path, so that it may be a link, be watched, or be the one
 * file that a sandbox lets through. What it held is copied aside just before the first run that
 * logs to it, and comes back if the runs leave it empty. The two logs of `ab` come back together,
 * since one fresh log beside a stale one would make a false comparison. */
#ifndef CLI_COMMANDS_LOG_FILE_H
#define CLI_COMMANDS_LOG_FILE_H

#include "../base/base.h"

typedef enum log_opening { REPLACE_LOG, APPEND_TO_LOG } log_opening;

typedef struct log_file {
    char *name;    /* as the user gave it */
    char *path;    /* absolute, since a build changes folder */
    bool is_stale; /* what it holds is to be replaced */
    FILE *earlier; /* what it held, once that is aside; or null */
} log_file;

/* Makes sure that the log can be written, or exits. It lasts until the command exits. There may be
 * two at most. */
log_file *open_log(const char *name, log_opening opening);
/* Empties every log that is to be replaced, and has not been yet. */
void clear_stale_logs(void);
/* In bytes; 0 if it is gone. */
uint64_t size_of_log(const log_file *log);
/* Brings the earlier logs back if one would be replaced by nothing. Exiting does this too. */
void settle_logs(void);

#endif
