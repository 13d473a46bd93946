/* The settings by name, as the environment and tks_set give them. Each has one function here, which
 * takes "" for its default. A bad value gets one line on stderr, and changes nothing.
 *
 * The environment is read once, at the first call into the library. */
#ifndef TKS_ENVIRONMENT_H
#define TKS_ENVIRONMENT_H

#include "settings.h"

void tks_read_environment(void);

static inline void tks_start_up(void) {
    if (TKS_RARELY(atomic_load_explicit(&tks_gate, memory_order_acquire) == TKS_GATE_UNSET))
        tks_read_environment();
}

/* Gives TKS_OK or an error. */
int tks_apply_setting(const char *name, const char *value);

#endif
