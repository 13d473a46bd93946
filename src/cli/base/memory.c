/* Memory, lists and dictionaries.
 *
 * A dictionary is an open hash table of numbers, beside a list of the keys. The keys' bytes lie in
 * blocks that never move, so a pointer to one can stand for it. */
#include "base.h"

void out_of_memory(void) {
    fputs("tickslot: out of memory\n", stderr);
    exit(EXIT_ERROR);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        out_of_memory();
    return memory;
}

void grow_list(void *array_pointer, size_t *capacity, size_t needed, size_t item_size) {
    enum { FIRST_BYTES = 64 };
    size_t least = FIRST_BYTES / item_size;
    if (!tks_grow(array_pointer, capacity, needed > least ? needed : least, item_size))
        out_of_memory();
}

void drop_first(void *items, size_t *count, size_t dropped, size_t item_size) {
    *count -= dropped;
    if (*count)
        memmove(items, (char *)items + dropped * item_size, *count * item_size);
}

void sort_items(void *items, size_t count, size_t size,
                int (*compare)(const void *, const void *)) {
    const char *bytes = items;
    for (size_t i = 1; i < count; i++) {
        if (compare(bytes + (i - 1) * size, bytes + i * size) > 0) {
            qsort(items, count, size, compare);
            return;
        }
    }
}

/* ---- Dictionaries ---- */

/* With the hash at hand, a search need not look at other keys, which are seldom in the cache. */
typedef struct dictionary_slot {
    uint32_t hash;
    uint32_t taken_by; /* a key's number plus one, or 0 */
} dictionary_slot;

enum { FIRST_SLOTS = 16, BLOCK_BYTES_A_SLOT = 8 };

uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash * 0xD1342543DE82EF95 + value + 1) * 0x9E3779B97F4A7C15;
    return hash ^ hash >> 32;
}

static uint32_t hash_of(const char *bytes, size_t size) {
    uint64_t hash = size, word;
    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; size; size--)
        word = word << 8 | (unsigned char)*bytes++;
    return (uint32_t)mix(hash, word);
}

/* The slot that holds the key, or the free one where it belongs. Half the slots stay free. */
static dictionary_slot *slot_for(const dictionary *d, const void *bytes, size_t size,
                                 uint32_t hash) {
    for (size_t at = hash;; at++) {
        dictionary_slot *slot = &d->slots[at & (d->slot_count - 1)];
        if (!slot->taken_by)
            return slot;
        if (slot->hash != hash)
            continue;
        const dictionary_key *key = &d->keys.at[slot->taken_by - 1];
        if (key->size == size && !memcmp(key->bytes, bytes, size))
            return slot;
    }
}

static void grow_slots(dictionary *d) {
    if (d->keys.count > UINT32_MAX / 2)
        out_of_memory();
    size_t count = d->slot_count ? 2 * d->slot_count : FIRST_SLOTS;
    dictionary_slot *slots = allocate(count, sizeof *slots);
    for (size_t i = 0; i < d->slot_count; i++) {
        if (!d->slots[i].taken_by)
            continue;
        size_t at = d->slots[i].hash;
        while (slots[at & (count - 1)].taken_by)
            at++;
        slots[at & (count - 1)] = d->slots[i];
    }
    free(d->slots);
    d->slots = slots;
    d->slot_count = count;
}

/* Blocks grow with the dictionary, so a small one stays small, and a large one has few. */
static char *copy_of(dictionary *d, const void *key, size_t size) {
    size_t padded_size = (size / sizeof(void *) + 1) * sizeof(void *);
    if (padded_size > d->room_size) {
        d->room_size = padded_size + BLOCK_BYTES_A_SLOT * d->slot_count;
        d->room = allocate(d->room_size, 1);
        PUSH(d->blocks, d->room);
    }
    char *copy = memcpy(d->room, key, size);
    d->room += padded_size;
    d->room_size -= padded_size;
    return copy;
}

size_t number_of(dictionary *d, const void *key, size_t size) {
    if (2 * d->keys.count >= d->slot_count)
        grow_slots(d);
    uint32_t hash = hash_of(key, size);
    dictionary_slot *slot = slot_for(d, key, size, hash);
    if (!slot->taken_by) {
        PUSH(d->keys, (dictionary_key){copy_of(d, key, size), size});
        *slot = (dictionary_slot){hash, (uint32_t)d->keys.count};
    }
    return slot->taken_by - 1;
}

const char *intern_bytes(dictionary *d, const char *name, size_t size) {
    size_t number = number_of(d, name, size);
    return d->keys.at[number].bytes;
}

const char *intern(dictionary *d, const char *name) {
    return intern_bytes(d, name, strlen(name));
}

void free_dictionary(dictionary *d) {
    for (size_t i = 0; i < d->blocks.count; i++)
        free(d->blocks.at[i]);
    free(d->blocks.at);
    free(d->keys.at);
    free(d->slots);
    *d = (dictionary){0};
}

/* ---- Maps ---- */

static size_t *value_for(index_map *map, const void *key, size_t size, size_t at_first) {
    size_t number = number_of(&map->numbers, key, size);
    if (number == map->values.count)
        PUSH(map->values, at_first);
    return &map->values.at[number];
}

size_t *index_for(index_map *map, const void *key, size_t size) {
    return value_for(map, key, size, NONE);
}

size_t *count_for(index_map *map, const void *key, size_t size) {
    return value_for(map, key, size, 0);
}

void free_index_map(index_map *map) {
    free_dictionary(&map->numbers);
    free(map->values.at);
}
