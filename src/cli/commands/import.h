/* tickslot import: turns Chrome traces into a log. The log is written beside its place, and takes
 * that place only once every trace has been read. */
#ifndef CLI_COMMANDS_IMPORT_H
#define CLI_COMMANDS_IMPORT_H

#include "options.h"

int run_import(options *given);

#endif
