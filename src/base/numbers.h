/* Small sums that would otherwise be spelt as ternaries. */
#ifndef TKS_NUMBERS_H
#define TKS_NUMBERS_H

#include <stdint.h>

#define TKS_COUNT_OF(array) (sizeof(array) / sizeof *(array))

static inline uint64_t tks_least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t tks_most(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* `from` less `amount`, or zero where that would be negative. */
static inline uint64_t tks_minus(uint64_t from, uint64_t amount) {
    return from - tks_least(from, amount);
}

#endif
