#include "../base/memory.h"

#include "labels.h"

#include "../record/names.h"

/* A place in a hash table of labels. */
typedef struct label_holder {
    const char *label;  /* null in an empty place */
    const char **first; /* the id and the label of the first item that had it */
} label_holder;

static label_holder *find_holder(label_holder *holders, size_t capacity, const char *label) {
    for (size_t at = (size_t)tks_hash(label);; at++) {
        label_holder *holder = &holders[at & (capacity - 1)];
        if (!holder->label || !strcmp(holder->label, label))
            return holder;
    }
}

bool tks_tell_labels_apart(void *items, size_t count, size_t item_size) {
    enum { ID, LABEL };
    if (count < 2)
        return true;
    size_t capacity = 4;
    while (2 * capacity < 3 * count)
        capacity *= 2;
    label_holder *holders = tks_alloc(capacity * sizeof *holders);
    if (!holders)
        return false;

    for (size_t i = 0; i < count; i++) {
        const char **item = (void *)((char *)items + i * item_size);
        label_holder *holder = find_holder(holders, capacity, item[LABEL]);
        if (holder->label) {
            holder->first[LABEL] = holder->first[ID];
            item[LABEL] = item[ID];
        } else {
            *holder = (label_holder){item[LABEL], item};
        }
    }
    tks_free(holders);
    return true;
}

bool tks_choose_listed_labels(tks_name *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        while (*names[i].label == ' ' || *names[i].label == '\t')
            names[i].label++;
    if (!tks_tell_labels_apart(names, count, sizeof *names))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!*names[i].label)
            names[i].label = names[i].id;
    return true;
}
