/* The words of a comparison, which every form of it shares. */
#ifndef CLI_PRINT_DIFF_WORDING_H
#define CLI_PRINT_DIFF_WORDING_H

#include "../analysis/compare.h"
#include "terminal.h"

#define AGAINST_REST_NOTE "Vs rest: the change against the other passes of the same kernel and run."

const char *verdict_name(verdict v);         /* as in JSON */
const char *presence(const bool ran[SIDES]); /* "new", "gone" or "both" */
/* Says more than the name: "unproven", "gone", "regression (trifle)". */
phrase verdict_for_people(const comparison *c, const change *row);
style style_of(verdict v);

phrase signed_percent(double part);     /* "+2.5%"; empty for NAN */
phrase interval_of(change_range range); /* "-1.0% to +6.1%"; empty if it has none */
/* As signed_percent, but exact counts get two decimals under 10%. */
phrase percent_of_change(const comparison *c, double part);

/* For a timer, a whole or a true total. */
const char *row_label(const selection *input, const comparison *c, const change *row);
/* Whether a kernel's row names the pass that its change is mostly in. */
bool has_pass_to_blame(const change *row);
/* The label, after the row's table and group where those tell it from others. */
void put_row_title(tks_text *text, const selection *input, const change *row, const char *label);
/* The rows that gave the comparison its verdict: "the time as a whole; Parse; 2 kernels". */
void put_findings(tks_text *text, const selection *input, const comparison *c,
                  name_writer *put_name);

const char *cause_of(doubt d);   /* a clause; only for the doubts of an UNKNOWN verdict */
const char *remedy_for(doubt d); /* sentences */

#endif
