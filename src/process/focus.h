/* TICKSLOT_FOCUS: terms between commas. A term is a range of sequence numbers (7, 10:20, 10:, :20)
 * or a glob (* ? [a-z]); a leading minus makes it an exclusion. A kernel is in focus if no
 * exclusion matches it and, where there are other terms, one of those does. */
#ifndef TKS_FOCUS_H
#define TKS_FOCUS_H

#include "../platform/platform.h"

bool tks_focus_is_valid(const char *focus);
/* `name` is null, and `sequence` 0, for a kernel that has none. */
bool tks_focus_takes(const char *focus, const char *name, uint64_t sequence);

#endif
