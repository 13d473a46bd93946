/* What each command does once its logs are read: it runs an analysis on the selection, and hands
 * the result to the printer that the options choose. Each returns the exit status. */
#ifndef CLI_COMMANDS_ANSWERS_H
#define CLI_COMMANDS_ANSWERS_H

#include "options.h"

typedef int answer(const selection *input, const options *given);

answer answer_report, answer_show, answer_outliers, answer_scaling, answer_diff;
answer answer_html, answer_csv, answer_folded;

#endif
