/* Replaces a file all at once, or not at all. The text goes to a draft beside it, which then takes
 * its name. A link stays a link, and an earlier file hands on its permissions. A device or a pipe
 * is written as it is.
 *
 * There is one draft at a time. It is removed if the command exits before it is finished. */
#ifndef CLI_COMMANDS_DRAFT_H
#define CLI_COMMANDS_DRAFT_H

#include "../base/base.h"

/* Null, with errno set, if the file cannot be written. */
FILE *open_draft(const char *name);
/* Whether what is open has yet to take the file's place. */
bool has_draft(void);
/* Closes it. False, with errno set, if any write failed. */
bool finish_draft(FILE *draft);
/* Whether open_draft would succeed; if not, errno is set. It changes nothing. */
bool can_be_drafted(const char *name);

#endif
