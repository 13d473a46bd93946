/* Sizes and times as users write them in settings. */
#ifndef TKS_AMOUNTS_H
#define TKS_AMOUNTS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct tks_amount {
    uint64_t value;
    bool is_time; /* it had a unit of time, and is in nanoseconds */
} tks_amount;

/* "250", "800ns", "500us", "16.6ms" or "2s". False for anything else. */
bool tks_parse_amount(const char *text, tks_amount *amount);
/* 0 unless it is a number with an optional K, M or G, that fits a file's size. */
uint64_t tks_parse_bytes(const char *text);

#endif
