#include "locks.h"

TKS_THREAD_LOCAL volatile unsigned tks_locks_held;

static bool try_lock(tks_mutex *mutex) {
    tks_locks_held++;
    if (!atomic_exchange_explicit(mutex, 1, memory_order_acq_rel))
        return true;
    tks_locks_held--;
    return false;
}

void tks_lock(tks_mutex *mutex) {
    for (unsigned attempts = 0; !try_lock(mutex); attempts++)
        tks_os_back_off(attempts);
}

uint64_t tks_in_a_second(void) {
    return tks_os_monotonic_ns() + 1000000000;
}

bool tks_lock_by(tks_mutex *mutex, uint64_t deadline_ns) {
    for (unsigned attempts = 0; !try_lock(mutex); attempts++) {
        if (tks_os_monotonic_ns() > deadline_ns)
            return false;
        tks_os_back_off(attempts % 64); /* a busy owner frees it only for moments */
    }
    return true;
}

void tks_unlock(tks_mutex *mutex) {
    atomic_store_explicit(mutex, 0, memory_order_release);
    atomic_signal_fence(memory_order_seq_cst);
    tks_locks_held--;
}
