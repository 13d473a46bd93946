/* A heapsort in place of qsort, which may call malloc. Items that compare equal may change places.
 */
#ifndef TKS_SORT_H
#define TKS_SORT_H

#include <stddef.h>

typedef int tks_comparison(const void *left, const void *right);
void tks_heapsort(void *items, size_t count, size_t size, tks_comparison *compare);

#endif
