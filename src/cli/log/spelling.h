/* Tells whether clang's front end and a demangler are naming the same C++ function:
 *
 *     std::vector<const T *>::emplace_back<int>
 *     void std::__1::vector<T const*, std::__1::allocator<T const*>>::emplace_back<int>(int&&)
 *
 * Each name is brought to a plain form, which has only what both of them write. What then still
 * differs makes the distance between two names. */
#ifndef CLI_LOG_SPELLING_H
#define CLI_LOG_SPELLING_H

#include "../base/names.h"
#include "trace.h"

/* The front end leaves inline namespaces out, and a symbol does not say which those are. So they
 * are known by that: symbols have them, and the front end next to never does. It starts as zeros,
 * but for the last.
 */
typedef struct namespace_census {
    index_map in_symbols, in_sources; /* how often each word stands before "::" */
    completeness of_trace;
} namespace_census;

void count_namespaces(index_map *counts, name_part name);

/* Takes a function from either end, and the qualified name in it. The caller frees the plain form.
 */
char *spell(const char *function, name_part name, namespace_census *census);

/* Of two plain forms: 0 if they are the same, and NONE if they cannot be one function. */
size_t distance_between(const char *source, const char *symbol, completeness of_trace);

/* Two plain forms at any distance have the same outline. They have the same detail too, unless one
 * of them has none: then it is 0. */
typedef struct likeness {
    uint64_t outline, detail;
} likeness;

likeness likeness_of(const char *plain);

/* Its last word, without scope or template arguments. */
name_part bare_name_in(name_part name);
bool is_named_after_its_class(name_part name);

#endif
