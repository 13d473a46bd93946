/* tickslot record: runs a program once or several times with one log, then reports on that log.
 * It stops at a run that fails, logs nothing or is interrupted. Whatever is wrong with the log, the
 * command's status is the program's. */
#ifndef CLI_COMMANDS_RECORD_H
#define CLI_COMMANDS_RECORD_H

#include "options.h"

int run_record(options *given);

#endif
