#include "dictionary.h"

uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash * 0xD1342543DE82EF95 + value + 1) * 0x9E3779B97F4A7C15;
    return hash ^ hash >> 32;
}

static uint64_t hash_of(const char *bytes, size_t size) {
    uint64_t hash = size, word;
    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; size; size--)
        word = word << 8 | (unsigned char)*bytes++;
    return mix(hash, word);
}

/* The slot that holds the key, or the free one where it belongs. Half the slots stay free. */
static uint32_t *slot_for(const dictionary *d, const void *bytes, size_t size, uint64_t hash) {
    for (size_t at = (size_t)hash;; at++) {
        uint32_t *slot = &d->slots[at & (d->slot_count - 1)];
        if (!*slot)
            return slot;
        const dictionary_key *key = &d->keys.at[*slot - 1];
        if (key->hash == hash && key->size == size && !memcmp(key->bytes, bytes, size))
            return slot;
    }
}

static void spread_out(dictionary *d) {
    if (d->keys.count > UINT32_MAX / 2)
        out_of_memory();
    free(d->slots);
    d->slot_count = d->slot_count ? 2 * d->slot_count : 16;
    d->slots = allocate(d->slot_count, sizeof *d->slots);
    for (size_t i = 0; i < d->keys.count; i++) {
        size_t at = (size_t)d->keys.at[i].hash;
        while (d->slots[at & (d->slot_count - 1)])
            at++;
        d->slots[at & (d->slot_count - 1)] = (uint32_t)i + 1;
    }
}

size_t number_of(dictionary *d, const void *key, size_t size) {
    if (2 * d->keys.count >= d->slot_count)
        spread_out(d);
    uint64_t hash = hash_of(key, size);
    uint32_t *slot = slot_for(d, key, size, hash);
    if (!*slot) {
        PUSH(d->keys, (dictionary_key){memcpy(allocate(size + 1, 1), key, size), size, hash});
        *slot = (uint32_t)d->keys.count;
    }
    return *slot - 1;
}

const char *intern_bytes(dictionary *d, const char *name, size_t size) {
    size_t number = number_of(d, name, size);
    return d->keys.at[number].bytes;
}

const char *intern(dictionary *d, const char *name) {
    return intern_bytes(d, name, strlen(name));
}

void free_dictionary(dictionary *d) {
    for (size_t i = 0; i < d->keys.count; i++)
        free(d->keys.at[i].bytes);
    free(d->keys.at);
    free(d->slots);
    *d = (dictionary){0};
}
