/* Tells whether clang's front end and the demangler are naming the same C++ function:
 *
 *     std::vector<const char *>::emplace_back<int>
 *     void std::vector<char const*, std::allocator<char const*> >::emplace_back<int>(int&&)
 *
 * Each name is brought to a plain form, with no return type, parameters, spaces, ABI tags, inline
 * namespaces of the standard library, or suffixes on numbers. What then still differs is where
 * `const` stands, and the default template arguments that the front end leaves out. */
#ifndef CLI_LOG_SPELLING_H
#define CLI_LOG_SPELLING_H

#include "../base/base.h"

typedef struct spelling {
    char *plain;   /* the caller frees it */
    uint64_t hash; /* equal for any two that are spelled alike */
    /* The name without its scope and template arguments, within `plain`. */
    size_t bare_start, bare_size;
} spelling;

spelling source_spelling(const char *name);
spelling symbol_spelling(const char *demangled_name);
bool spelled_alike(const spelling *source, const spelling *symbol);

#endif
