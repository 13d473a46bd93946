/* What every file of the command uses: exit codes, memory, lists and dictionaries, which are in
 * memory.c; text, messages and the progress bar, in text.c; and the writer of JSON.
 *
 * Running out of memory ends the command, so no caller checks for it. */
#ifndef CLI_BASE_H
#define CLI_BASE_H

/* All that the command borrows from the library; cli.mk lists the sources. The first also chooses
 * what the system's headers declare. */
#include "../../core/table.h"
#include "../../parts/cutoff.h"
#include "../../parts/hotspots/trail.h"
#include "../../parts/watch.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_REGRESSION = 1, EXIT_ERROR = 2, EXIT_CANNOT_JUDGE = 3 };

#define NONE SIZE_MAX /* in place of an index */
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PRINTF_LIKE(string) __attribute__((format(printf, string, (string) + 1)))

/* ---- Figures ---- */

/* For comparison functions: -1, 0 or 1. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Figures stop at INT64_MAX rather than wrap, so two of them can always be added. */
static inline uint64_t plus(uint64_t a, uint64_t b) {
    return a + b < INT64_MAX ? a + b : INT64_MAX;
}

static inline uint64_t minus(uint64_t a, uint64_t b) {
    return a > b ? a - b : 0;
}

static inline uint64_t lesser(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline int64_t signed_plus(int64_t a, int64_t b) {
    int64_t sum;
    if (!__builtin_add_overflow(a, b, &sum))
        return sum;
    return b < 0 ? INT64_MIN : INT64_MAX;
}

/* The nearest figure. What is negative, or not a number, gives 0. */
static inline uint64_t rounded(double value) {
    if (value >= 0x1p63)
        return INT64_MAX;
    return value > 0 ? (uint64_t)round(value) : 0;
}

static inline void raise_to(uint64_t *figure, uint64_t least) {
    if (*figure < least)
        *figure = least;
}

static inline size_t at_most(size_t value, size_t limit) {
    return value < limit ? value : limit;
}

/* ---- Memory and lists ---- */

_Noreturn void out_of_memory(void);
void *allocate(size_t count, size_t size); /* zeroed */

/* A list starts as zeros. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t count, capacity;                                                                    \
    }
#define RESERVE(list, needed) reserve(&(list).at, &(list).capacity, needed, sizeof *(list).at)
#define PUSH(list, ...)                                                                            \
    (RESERVE(list, (list).count + 1), (list).at[(list).count] = (__VA_ARGS__), (void)(list).count++)
#define DROP_FIRST(list, dropped) drop_first((list).at, &(list).count, dropped, sizeof *(list).at)
void drop_first(void *items, size_t *count, size_t dropped, size_t item_size);
/* qsort, but the array may be null, and one that is already in order costs a single pass. */
void sort_items(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

#define SORT(list, compare) sort_items((list).at, (list).count, sizeof *(list).at, compare)

void grow_list(void *array_pointer, size_t *capacity, size_t needed, size_t item_size);

static inline void reserve(void *array_pointer, size_t *capacity, size_t needed, size_t item_size) {
    if (needed > *capacity)
        grow_list(array_pointer, capacity, needed, item_size);
}

typedef LIST(size_t) index_list;
typedef LIST(double) series;
typedef LIST(const char *) string_list;

/* ---- Dictionaries ---- */

/* Numbers keys from 0, in the order in which they are first seen. A key is any bytes.
 *
 * To find a thing by its key, keep a list beside the dictionary. A key is new if its number is the
 * list's count:
 *
 *     size_t number = number_of(&numbers, KEY(parent, timer));
 *     if (number == paths.count)
 *         PUSH(paths, (call_path){parent, timer});
 */

typedef struct dictionary_key {
    char *bytes; /* with a final zero; it never moves, and is aligned for pointers */
    size_t size;
} dictionary_key;

typedef struct dictionary { /* starts as zeros */
    LIST(dictionary_key) keys;

    /* The rest is memory.c's own. */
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

/* A dictionary with one index or count for each key. It starts as zeros. */
typedef struct index_map {
    dictionary numbers;
    index_list values;
} index_map;

/* A new key's value starts as NONE in the first, and as 0 in the second. The result is good until
 * another key is added. */
size_t *index_for(index_map *map, const void *key, size_t size);
size_t *count_for(index_map *map, const void *key, size_t size);
void free_index_map(index_map *map);

/* Adds a value to a hash. The order of the values matters. */
uint64_t mix(uint64_t hash, uint64_t value);

/* ---- Text and messages ---- */

/* Each writes one line to stderr. Control characters are escaped, so any name may be passed. */
PRINTF_LIKE(1) void warn(const char *format, ...);
PRINTF_LIKE(1) _Noreturn void die(const char *format, ...);

/* A new string, which the caller frees. */
PRINTF_LIKE(1) char *formatted(const char *format, ...);
PRINTF_LIKE(2) void append(tks_text *text, const char *format, ...);
void append_arguments(tks_text *text, const char *format, va_list arguments);
/* As a string of JSON, with its quotes. */
void append_quoted(tks_text *text, const char *words);
/* Escapes control characters, and bytes that are not UTF-8. */
void append_visibly(tks_text *text, const char *words);
/* Room for so many more bytes. The caller fills it, and adds to the length. */
static inline char *room_in(tks_text *text, size_t size) {
    char *room = tks_text_room(text, size);
    if (!room)
        out_of_memory();
    return room;
}

/* `start` must not be empty. Most texts differ at once, which spares the call. */
static inline bool begins_with(const char *text, const char *start) {
    return *text == *start && !strncmp(text, start, strlen(start));
}

static inline const char *without_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The text's bytes, with a final zero. They stay the text's own. */
const char *string_of(tks_text *text);

/* Numbers as people read them, for messages and tables. A phrase is returned by value, so that it
 * can be an argument and needs no freeing: warn("read %s", counted(n, "record").text). */
typedef struct phrase {
    char text[64];
} phrase;

PRINTF_LIKE(1) phrase phrase_of(const char *format, ...); /* cut short if it is too long */
phrase in_unit(uint64_t number, const char *unit);        /* "1.284 ms", "1,200 bytes" */
phrase grouped(uint64_t number);                          /* "1,200" */
phrase counted(uint64_t number, const char *thing);       /* "1 kernel", "1,200 processes" */
phrase percent(uint64_t part, uint64_t whole);            /* "12.5", without the sign */
phrase memory_size(uint64_t kib);                         /* "10.0 MiB" */
/* "4.0 s", or "under 0.1 s". A time that is seen from outside is no finer. */
phrase tenths_of_seconds(uint64_t ns);

/* A bar on stderr for work that takes a while. It appears only on a terminal, only once the work
 * has gone on for a moment, and is redrawn ten times a second at most, so call it freely. */
typedef struct progress {
    double next_s; /* when it may next be drawn; 0 has it drawn at the next call */
    bool on_terminal, drawn;
} progress;

progress start_progress(void);
/* `done` runs from 0 to 1, or is NAN if the end is not known. */
PRINTF_LIKE(3) void show_progress(progress *bar, double done, const char *format, ...);
/* Wipes the bar. It may be shown again. */
void end_progress(progress *bar);

/* Whether escape codes may be written to this descriptor. */
bool is_capable_terminal(int descriptor);

/* ---- Writing JSON ---- */

typedef enum json_form {
    JSON_INDENTED,
    JSON_IN_HTML, /* the same with no '<', so that no name can end the element around it */
    JSON_LINES    /* each outermost object on one line, as in a log */
} json_form;

typedef struct json_writer { /* starts as zeros, but for the first two */
    FILE *to;                /* if null, all stays in `unwritten` */
    json_form form;
    tks_text unwritten;
    bool needs_comma;
    size_t depth;
} json_writer;

/* In each call, `key` is null for an element of an array. */
void begin_object(json_writer *out, const char *key);
void end_object(json_writer *out);
void begin_array(json_writer *out, const char *key);
void end_array(json_writer *out);

void write_string(json_writer *out, const char *key, const char *value); /* null for null */
void write_uint(json_writer *out, const char *key, uint64_t value);
void write_int(json_writer *out, const char *key, int64_t value);
void write_real(json_writer *out, const char *key, double value); /* null unless finite */
void write_bool(json_writer *out, const char *key, bool value);
/* These leave out a member that is null or 0. */
void write_string_if_any(json_writer *out, const char *key, const char *value);
void write_uint_if_any(json_writer *out, const char *key, uint64_t value);
/* An array may be filled bit by bit, by several processes. Each writes elements with its own
 * writer, at the end of one file. The array is then a member of the outermost object. */
json_writer more_elements(FILE *file, json_form form);
void write_saved_array(json_writer *out, const char *key, FILE *file);
/* Hands the rest to the stream, which the caller checks for errors. */
void finish_json(json_writer *out);

#endif
