/* A kernel's record as one line of JSON. docs/log-format.md defines it. */
#ifndef TKS_LOG_H
#define TKS_LOG_H

#include "../platform/platform.h"

#include "../base/text.h"
#include "../profile/profile.h"

/* What a record holds beside its figures. */
typedef struct tks_record_context {
    const tks_text *origin; /* from tks_write_origin */
    const char *outer;      /* or null */
    uint64_t outer_sequence, start_ns, peak_kib, children_ns;
    const tks_text *const *openings; /* for each entry, from tks_write_timer_opening */
} tks_record_context;

/* These two parts are the same in many records, so the caller writes each once and keeps it. */
void tks_write_origin(tks_text *text, const tks_identity *process, const char *run,
                      const char *table, uint64_t thread);
void tks_write_timer_opening(tks_text *text, const char *id, const char *label);

void tks_write_record(tks_text *text, const tks_full_profile *snapshot,
                      const tks_record_context *context);

#endif
