/* Subzero's reports, in place of a table for each kernel.
 *
 * The total across all functions is the process summary. The per-function summary is a second
 * table, made at run time, with one timer for each function's name. */
#include "kc.h"

#include <stdlib.h>

/* Null unless asked for, and the tks_ calls do nothing with a null table. */
static tks_table *functions;

void set_up_reports(const options *chosen) {
    if (chosen->timing_funcs)
        functions = tks_new_table("per-function summary");
    if (chosen->timing_focus) {
        if (tks_set("TICKSLOT_FOCUS", chosen->timing_focus) != TKS_OK)
            exit(2);
        tks_set("TICKSLOT_PRINT", "kernels");
    }
}

/* With no dumpAllTimers to name the kernel for the log and the summary, beginKernel does. */
void begin_report(const char *kernel_name) {
    tks_start(functions, tks_new_timer(functions, kernel_name));
    beginKernel(kernel_name);
}

void end_report(const char *kernel_name) {
    endKernel();
    tks_stop(functions, tks_new_timer(functions, kernel_name));
}

void print_reports(const options *chosen) {
    if (chosen->timing)
        dumpProcessTimers(); /* which prints every table, so the functions too */
    else
        tks_dump(functions, "(all)", TKS_FLAT);
}
