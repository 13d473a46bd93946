/* platform.h's counter of instructions, on a system that has none. */
#include "platform.h"

#if !TKS_HAS_PERF_EVENTS

bool tks_os_read_instructions(tks_instruction_counter *counter) {
    (void)counter;
    return false;
}

void tks_os_close_instructions(tks_instruction_counter *counter) {
    (void)counter;
}

#endif
