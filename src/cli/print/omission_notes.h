/* Says what the logs leave out, in one line for each kind of omission and side. */
#ifndef CLI_PRINT_OMISSION_NOTES_H
#define CLI_PRINT_OMISSION_NOTES_H

#include "../analysis/selection.h"
#include "terminal.h"

void put_omission_notes(tks_text *lines, const selection *input);
void put_omission_notes_with(tks_text *lines, const selection *input, name_writer *put_name);
void warn_of_omissions(const selection *input);

#endif
