/* The rule for shown labels. Two rows with one label could not be told apart, so each holder of a
 * repeated label is shown by its id. Lists, tables and the command all ask here. */
#ifndef TKS_LABELS_H
#define TKS_LABELS_H

#include <stdbool.h>
#include <stddef.h>

struct tks_name;

/* Each of the `count` items is `item_size` bytes, and begins as a tks_def does: with an id, then a
 * label. False, with nothing changed, without memory. */
bool tks_tell_labels_apart(void *items, size_t count, size_t item_size);

/* The same for a list's names. These also lose the indent of their labels, and the id stands in for
 * an empty one. */
bool tks_choose_listed_labels(struct tks_name *names, size_t count);

#endif
