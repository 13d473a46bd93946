/* Takes apart the names of C++, as clang and the demanglers write them. Any other name, such as a
 * path, comes out as words and signs too.
 *
 *     for (name_walk each = tokens_of(name); next_token(&each);)
 *         if (!each.depth && each.kind == WORD_TOKEN)
 *             use(each.at, each.size);
 */
#ifndef CLI_BASE_NAMES_H
#define CLI_BASE_NAMES_H

#include "base.h"

/* Letters, digits, '_', '$', and all past ASCII. Each word has a bit for each of 64 bytes. */
static inline bool is_word_byte(char c) {
    static const uint64_t bits[] = {0x03FF001000000000, 0x07FFFFFE87FFFFFE, UINT64_MAX, UINT64_MAX};
    unsigned char byte = (unsigned char)c;
    return bits[byte / 64] >> byte % 64 & 1;
}

typedef enum token_kind {
    WORD_TOKEN,     /* or a number, or "(anonymous namespace)" */
    OPERATOR_TOKEN, /* the word, with any signs after it: "operator<<" */
    SCOPE_TOKEN,    /* "::" */
    OPENING_TOKEN,
    CLOSING_TOKEN,
    SIGN_TOKEN /* any other byte, such as a blank */
} token_kind;

typedef struct name_walk {
    const char *at;
    size_t size;
    token_kind kind;
    size_t depth; /* how many brackets are around it. A bracket is not inside itself */

    uint64_t are_round; /* a bit for each open bracket but '<', the innermost lowest */
    size_t quotes;      /* how many of those are MSVC's, as in `f(int)' */
} name_walk;

static inline name_walk tokens_of(const char *name) {
    return (name_walk){.at = name, .kind = SIGN_TOKEN};
}

/* Moves to the first or the next token. False at the name's end. */
bool next_token(name_walk *walk);
/* Moves to the end of the brackets that open here or next. */
void skip_brackets(name_walk *walk);
/* As next_token, but it passes over all that is inside brackets. */
bool next_outer_token(name_walk *walk);

static inline bool is_token(const name_walk *token, const char *text) {
    return token->size == strlen(text) && !memcmp(token->at, text, token->size);
}

/* A part of a name. */
typedef struct name_part {
    const char *start, *end;
} name_part;

static inline size_t size_of_part(name_part part) {
    return (size_t)(part.end - part.start);
}

/* Of "void n::f<int>(int) const", it is "n::f<int>": all that clang's front end calls a function.
 */
name_part qualified_name_in(const char *function);

/* Takes a qualified name, and appends what all instances of its template have in common:
 * "std::vector<$>::push_back". */
void append_set_name(tks_text *to, name_part own);

#endif
