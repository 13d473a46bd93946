#include "platform.h"

TKS_THREAD_LOCAL volatile unsigned tks_locks_held;

bool tks_try_lock(tks_mutex *mutex) {
    tks_locks_held++;
    if (!atomic_exchange_explicit(mutex, 1, memory_order_acq_rel))
        return true;
    tks_locks_held--;
    return false;
}

void tks_lock(tks_mutex *mutex) {
    for (unsigned attempts = 0; !tks_try_lock(mutex); attempts++)
        tks_os_back_off(attempts);
}

void tks_unlock(tks_mutex *mutex) {
    atomic_store_explicit(mutex, 0, memory_order_release);
    atomic_signal_fence(memory_order_seq_cst);
    tks_locks_held--;
}
