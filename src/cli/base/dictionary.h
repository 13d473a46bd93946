/* Numbers keys from 0, in the order in which they are first seen. A key is any bytes.
 *
 * To find a thing by its key, keep a list beside the dictionary. A key is new if its number is the
 * list's count:
 *
 *     size_t number = number_of(&numbers, KEY(parent, timer));
 *     if (number == paths.count)
 *         PUSH(paths, (call_path){parent, timer});
 */
#ifndef CLI_DICTIONARY_H
#define CLI_DICTIONARY_H

#include "base.h"

typedef struct dictionary_key {
    char *bytes; /* with a final zero; it never moves, and is aligned for pointers */
    size_t size;
} dictionary_key;

typedef struct dictionary { /* starts as zeros */
    LIST(dictionary_key) keys;

    /* The rest is dictionary.c's own. */
    struct dictionary_slot *slots;
    size_t slot_count;
    LIST(char *) blocks; /* they hold the keys' bytes */
    char *room;          /* what is left of the last block */
    size_t room_size;
} dictionary;

/* A key of several integers. An interned name goes in as (uintptr_t)name. */
#define KEY(...) (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__})

size_t number_of(dictionary *d, const void *key, size_t size);
/* The dictionary's own copy of a name, so that equal names are equal pointers. */
const char *intern(dictionary *d, const char *name);
/* The same, for a name that need not end in a zero. */
const char *intern_bytes(dictionary *d, const char *name, size_t size);
void free_dictionary(dictionary *d);

/* Adds a value to a hash. The order of the values matters. */
uint64_t mix(uint64_t hash, uint64_t value);

#endif
