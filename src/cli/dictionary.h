/* Numbers keys from 0, in the order in which they are first seen. */
#ifndef CLI_DICTIONARY_H
#define CLI_DICTIONARY_H

#include "base.h"

typedef struct dictionary_key {
    char *bytes; /* with a final zero; it never moves */
    size_t size;
    uint64_t hash;
} dictionary_key;

typedef struct dictionary { /* starts as zeros */
    LIST(dictionary_key) keys;
    size_t *slots, slot_count; /* a slot holds a key's number plus one */
} dictionary;

/* A key of several integers. An interned name goes in as (uintptr_t)name. */
#define KEY(...) (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__})

size_t number_of(dictionary *d, const void *key, size_t size);
/* The dictionary's own copy of a name, so that equal names are equal pointers. */
const char *intern(dictionary *d, const char *name);
void free_dictionary(dictionary *d);

uint64_t mix(uint64_t hash, uint64_t value);

#endif
