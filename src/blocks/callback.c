/* Counts basic blocks, for TICKSLOT_CLOCK=blocks.
 *
 * With -fsanitize-coverage=trace-pc, gcc and clang call __sanitizer_cov_trace_pc in each block.
 * Fuzzers define that name too, so ours is an archive apart from the library. It is hidden: each
 * program and shared library has a copy, which it calls directly, and all copies add to the
 * library's one count. A linker takes this file only into a module that has such calls, so the
 * constructor runs only where something is counted. */
#include "../base/public.h"

extern TKS_VISIBILITY_("default") _Thread_local uint64_t tks_blocks_;

/* `used`: with LTO, gcc makes the calls only after it has dropped the functions that have none. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
TKS_INTERNAL __attribute__((used)) void __sanitizer_cov_trace_pc(void) {
    tks_blocks_++;
}

TKS_AT_LOAD static void announce_the_callback(void) {
    tks_count_blocks_();
}
