/* Adds traces to a log, one file at a time, and says what they leave out: what `import` shares with
 * the --import of `record` and `ab`.
 *
 * A JSON file in a folder that is no trace is skipped and counted. A trace that cannot be read, and
 * a named file that is none, get a message and are a failure: a log without them would mislead. */
#ifndef CLI_COMMANDS_IMPORTER_H
#define CLI_COMMANDS_IMPORTER_H

#include "../log/convert.h"
#include "trace_files.h"

typedef struct importer { /* starts as zeros, but for the first three */
    const event_names *kernel_events;
    const char *run;   /* or null */
    bool keeps_folder; /* in the name of a file's kernel */

    size_t traces, skipped, failed;
    conversion_tally tally;
} importer;

/* It stops early if the command is interrupted. The caller checks the stream for errors. */
void import_files(importer *work, const trace_files *files, FILE *log);
/* Warns of what the traces so far do not show. */
void tell_what_traces_lack(const importer *work);

#endif
