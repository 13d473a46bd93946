/* --import: adds to the log the traces that one run has written, and none that lay there before.
 *
 *     dictionary before = note_old_traces(&places);
 *     ...the run...
 *     import_new_traces(&work, &places, &before, log);
 *
 * A file is new if its inode, size or time of change is. A place need not exist before the run. */
#ifndef CLI_COMMANDS_HARVEST_H
#define CLI_COMMANDS_HARVEST_H

#include "importer.h"
#include "log_file.h"

typedef LIST(const char *) trace_places; /* files and folders */

/* The caller frees the result. */
dictionary note_old_traces(const trace_places *places);
/* False if a trace cannot be read, which gets a message, or if the command is interrupted among
 * them: then none is added. */
bool import_new_traces(importer *work, const trace_places *places, dictionary *before,
                       const log_file *log);

#endif
