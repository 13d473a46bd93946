/* The rule for the mark `~`. A timer's figure includes what its scopes cost, so it is too short to
 * trust once that cost is over 5% of it. The tables, the command and the page all ask here. */
#ifndef TKS_MARKS_H
#define TKS_MARKS_H

#include <stdbool.h>
#include <stdint.h>

#define TKS_TOO_SHORT_NOTE "~ too short to trust: the overhead is over 5% of this row"

static inline bool tks_is_too_short(uint64_t total_ns, uint64_t scopes, uint64_t scope_ps) {
    double overhead_ps = (double)scopes * (double)scope_ps;
    return (double)total_ns * 1000 < overhead_ps * 20;
}

#endif
