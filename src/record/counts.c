#include "recorder.h"

#include "../base/clock.h"

enum { FIRST_FAULTS = 4 };

static tks_node *node_for_count(tks_recorder *recorder, tks_node *parent, const tks_name *name) {
    tks_node *node = tks_find_child(&recorder->sums.tree, parent, name);
    if (!node) {
        tks_lock(&recorder->lock);
        node = tks_child(&recorder->sums.tree, parent, name);
        tks_unlock(&recorder->lock);
    }
    return node;
}

void tks_add_to_counter(tks_recorder *recorder, int counter, int64_t amount) {
    if ((size_t)counter >= recorder->hot.counter_count) {
        tks_count_fault(recorder, TKS_FAULT_ID, "");
        return;
    }
    tks_node **node = &recorder->hot.counters[counter];
    if (!*node) {
        tks_keep_clock();
        *node = node_for_count(recorder, &recorder->sums.tree.root,
                               &recorder->names->counters[counter]);
    }
    if (*node)
        tks_count_up(&recorder->hot, *node, amount);
}

bool tks_prepare_for_faults(tks_recorder *recorder) {
    tks_new_faults *faults = &recorder->new_faults;
    const tks_name *memory = &recorder->names->faults[TKS_FAULT_MEMORY];
    return TKS_RESERVE(faults->items, faults->capacity, FIRST_FAULTS) &&
           node_for_count(recorder, &recorder->sums.tree.root, memory);
}

static void count_fault_under(tks_recorder *recorder, tks_node *parent, tks_new_fault fault) {
    tks_node *node = node_for_count(recorder, parent, &recorder->names->faults[fault.kind]);
    if (node) {
        tks_touch(&recorder->hot, node);
        TKS_ADD(node->calls, 1);
    }
    tks_new_faults *faults = &recorder->new_faults;
    if (TKS_RESERVE(faults->items, faults->capacity, faults->count + 1))
        faults->items[faults->count++] = fault;
}

void tks_count_fault(tks_recorder *recorder, tks_fault kind, const char *subject) {
    count_fault_under(recorder, &recorder->sums.tree.root, (tks_new_fault){kind, subject});
}

void tks_count_abandoned_timer(tks_recorder *recorder, tks_node *timer) {
    count_fault_under(recorder, timer, (tks_new_fault){TKS_FAULT_ABANDONED, timer->name->label});
}

bool tks_take_fault(tks_new_faults *faults, tks_new_fault *fault) {
    if (faults->taken == faults->count) {
        faults->taken = faults->count = 0;
        return false;
    }
    *fault = faults->items[faults->taken++];
    return true;
}
