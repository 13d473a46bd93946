/* The words of a comparison, which every form of it shares. */
#ifndef CLI_PRINT_DIFF_WORDING_H
#define CLI_PRINT_DIFF_WORDING_H

#include "../analysis/compare.h"
#include "../base/phrase.h"

#define TRUE_TOTAL "(true total)"

const char *verdict_name(verdict v);     /* as in JSON */
const char *presence(const change *row); /* "new", "gone" or "both" */
/* Says more than the name: "unproven", "gone", "regression (trifle)". */
phrase verdict_for_people(const comparison *c, const change *row);

phrase signed_percent(double part);     /* "+2.5%"; empty for NAN */
phrase fine_percent(double part);       /* with two decimals under 10%, for exact counts */
phrase interval_of(change_range range); /* "-1.0% to +6.1%"; empty if it has none */

const char *whole_label(const selection *input, const comparison *c, const change *row);
/* The label, after the row's table and group where those tell it from others. */
void put_row_title(tks_text *text, const selection *input, const change *row, const char *label);
/* The rows that gave the comparison its verdict: "the time as a whole; Parse; 2 kernels". */
void put_findings(tks_text *text, const selection *input, const comparison *c);

const char *cause_of(doubt d);   /* a clause; only for the doubts of an UNKNOWN verdict */
const char *remedy_for(doubt d); /* sentences */

#endif
