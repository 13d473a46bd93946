/* Reads logs into a logbook.
 *
 * A line usually is one record. But a killed process leaves a torn record with the next one after
 * it, and `cat` may join two that lack a newline between them. The reader keeps every record that
 * is whole, and says on stderr what it skipped, or that it found no record at all. Neither of those
 * is a failure: compare records.count before and after to learn whether anything was read. */
#ifndef CLI_LOG_READER_H
#define CLI_LOG_READER_H

#include "logbook.h"

enum { LOG_VERSION = 2, MAX_LINE_MIB = 64 };

/* Reads a file, or standard input if the path is "-". False, after a message, if the command should
 * not go on: the file cannot be read, is not a log, is of a later version or has too long a line.
 */
bool read_log(logbook *book, const char *path, int side);

/* The same for an open stream, which stays open. The name is for messages. */
bool read_stream(logbook *book, FILE *stream, const char *name, int side);

#endif
