/* The hot path runs only on the processor's counter. Built with TKS_PLAIN_POSIX, the counter is the
 * system's clock; these stand in for that clock, so the same exact tests run on the hot path. */
#include "../../src/runtime/process.h"

#include "support.h"

uint64_t __wrap_tks_os_monotonic_ns(void) {
    return now;
}

bool __wrap_tks_os_counter_is_sound(void) {
    return true;
}

void use_test_clock(void) {}

TEST(this_program_really_takes_the_hot_path) {
    SPEND(A, 1);
    ck_assert(tks_this.bare != &tks_no_recorder);
}
