/* A name is cut into pieces, and each gets a rank. Pieces are kept in that order while there is
 * room, and each gap becomes an ellipsis.
 *
 * First comes the own name: a function's without its scope, or a path's file. Then come the pieces
 * at which it parts from others with that own name, wherever they are. Then come its scope and the
 * words after it, and last what is inside brackets, by its depth. A long return type goes. */
#include "shorten.h"

#include "../base/names.h"

#include <wchar.h>

#define ELLIPSIS "\xE2\x80\xA6"

/* A character that the C library does not know counts as one column. */
static size_t width_of_character(const char *at, size_t length) {
    wchar_t wide;
    if (mbtowc(&wide, at, length) <= 0 || wcwidth(wide) < 0)
        return 1;
    return (size_t)wcwidth(wide);
}

size_t width_of(const char *text, size_t size) {
    size_t width = 0;
    for (size_t at = 0, length; at < size; at += length) {
        bool is_ascii = (unsigned char)text[at] < 0x80;
        length = is_ascii ? 1 : tks_utf8_length(text + at);
        width += is_ascii ? 1 : width_of_character(text + at, length);
    }
    return width;
}

/* ---- Pieces ---- */

typedef struct name_piece {
    const char *at;
    size_t size, depth;
    size_t rank; /* the lowest is kept first */
    bool is_in_remark, is_kept;
} name_piece;

typedef LIST(name_piece) name_pieces;

static bool is_in_file_name(char c) {
    return is_word_byte(c) || c == '.' || c == '-' || c == '+';
}

static void add_pieces(name_pieces *pieces, const name_walk *token, size_t remarks,
                       size_t longest) {
    name_piece *last = pieces->count ? &pieces->at[pieces->count - 1] : NULL;
    if (last && is_in_file_name(*last->at) && is_in_file_name(*token->at) &&
        last->size + token->size <= longest) {
        last->size += token->size;
        return;
    }
    for (const char *at = token->at, *end = at + token->size; at < end;) {
        const char *start = at;
        while (at < end && (size_t)(at - start) < longest)
            at += tks_utf8_length(at);
        PUSH(*pieces,
             (name_piece){start, (size_t)(at - start), .depth = minus(token->depth, remarks),
                          .is_in_remark = remarks && token->depth});
    }
}

/* Brackets after a blank hold no arguments, but a remark such as "(unfinished)", or tags. */
static name_pieces cut_into_pieces(const char *name, size_t width) {
    name_pieces pieces = {0};
    size_t remarks = 0;
    for (name_walk each = tokens_of(name); next_token(&each);) {
        if (!each.depth)
            remarks = each.kind == OPENING_TOKEN && each.at > name && each.at[-1] == ' ';
        add_pieces(&pieces, &each, remarks, at_most(width * 2 / 3, 36));
    }
    return pieces;
}

static bool parts_words(const name_piece *p) {
    return !p->depth && !p->is_in_remark && *p->at == ' ';
}

/* A run of pieces. */
typedef struct word {
    size_t start, end;
} word;

/* It is the first word with parameters, or else the first that is not short. */
static word main_word_of(const name_pieces *pieces) {
    word first_long = {0, 0}, own = {0, 0};
    for (; own.start < pieces->count; own.start = own.end + 1) {
        bool has_parameters = false;
        for (own.end = own.start; own.end < pieces->count && !parts_words(&pieces->at[own.end]);
             own.end++)
            has_parameters |=
                own.end > own.start && !pieces->at[own.end].depth && *pieces->at[own.end].at == '(';
        if (has_parameters)
            return own;
        bool is_long = own.end > own.start + 1 || pieces->at[own.start].size > strlen("via");
        if (!first_long.end && is_long)
            first_long = own;
    }
    return first_long.end ? first_long : (word){0, pieces->count};
}

static bool ends_a_scope(const name_piece *p) {
    return !p->depth && !p->is_in_remark && strchr("/\\:", *p->at);
}

static uint64_t hash_of_own_name(const name_pieces *pieces, word main_word) {
    uint64_t hash = 0;
    for (size_t i = main_word.end; i > main_word.start && !ends_a_scope(&pieces->at[i - 1]); i--)
        for (size_t at = 0; !pieces->at[i - 1].depth && at < pieces->at[i - 1].size; at++)
            hash = mix(hash, (unsigned char)pieces->at[i - 1].at[at]);
    return hash;
}

/* ---- Ranks ---- */

/* Outside brackets, a rank goes up by one for each byte from the end of a word. */
enum {
    OF_DIFFERENCES = 24,
    A_LATER_WORD = 16,
    OF_SCOPES = 50,
    OF_FIRST_PIECE = 80,
    A_DEPTH = 1 << 12
};

/* Ranks the word that ends here, with the blank before it, and returns where those begin. Within
 * one depth of brackets, the earlier arguments come first. */
static size_t rank_word(name_pieces *pieces, size_t end, size_t least) {
    for (size_t from_end = 0; end--;) {
        name_piece *p = &pieces->at[end];
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a name that is cut has pieces */
        p->rank = p->depth ? least + p->depth * A_DEPTH + at_most(end, A_DEPTH - 1)
                           : least + at_most(from_end, A_DEPTH - 1);
        if (parts_words(p)) {
            p->rank = least;
            return end;
        }
        if (!p->depth && !p->is_in_remark && !strchr("<>()", *p->at))
            from_end += p->size;
        if (ends_a_scope(p) && from_end < OF_SCOPES)
            from_end = OF_SCOPES;
    }
    return 0;
}

static void rank_pieces(name_pieces *pieces) {
    word main_word = main_word_of(pieces);
    size_t least = OF_DIFFERENCES + A_LATER_WORD;
    for (size_t end = pieces->count; end > main_word.end;) {
        size_t start = rank_word(pieces, end, least);
        bool is_short = start + 2 == end && pieces->at[end - 1].size <= strlen("in");
        least += is_short ? 0 : A_LATER_WORD;
        end = start;
    }
    rank_word(pieces, main_word.end, 0);
    bool has_long_start = /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): likewise */
        pieces->at[main_word.start].at - pieces->at[0].at > (ptrdiff_t)strlen("void ");
    for (size_t i = 0; i < main_word.start; i++)
        pieces->at[i].rank = has_long_start ? SIZE_MAX : OF_DIFFERENCES;
    name_piece *first = &pieces->at[main_word.start];
    first->rank = at_most(first->rank, OF_FIRST_PIECE);
}

/* `places` are where it parts from other names, the latest first. A sign alone would say little. */
static void favour_differences(name_pieces *pieces, const char *compared,
                               const index_list *places) {
    size_t at = pieces->count - 1;
    for (size_t i = 0; i < places->count; i++) {
        while (pieces->at[at].at > compared + places->at[i])
            at--;
        size_t last = at;
        while (last + 1 < pieces->count && strchr(", :<(", *pieces->at[last].at))
            last++;
        for (size_t favoured = at; favoured <= last; favoured++)
            pieces->at[favoured].rank = at_most(pieces->at[favoured].rank, OF_DIFFERENCES + i);
    }
}

static int by_rank(const void *left, const void *right) {
    const name_piece *a = *(name_piece *const *)left, *b = *(name_piece *const *)right;
    return a->rank != b->rank ? ORDER(a->rank, b->rank) : ORDER(b->at, a->at);
}

/* At first all is one gap. Keeping a piece ends a gap, shortens it or splits it. */
static void keep_what_fits(name_pieces *pieces, size_t room) {
    LIST(name_piece *) ranked = {0};
    for (size_t i = 0; i < pieces->count; i++)
        PUSH(ranked, &pieces->at[i]);
    SORT(ranked, by_rank);
    size_t width = 1;
    for (size_t i = 0; i < ranked.count && ranked.at[i]->rank != SIZE_MAX; i++) {
        name_piece *p = ranked.at[i];
        size_t gaps = (p > pieces->at && !p[-1].is_kept) +
                      (p + 1 < pieces->at + pieces->count && !p[1].is_kept);
        width += width_of(p->at, p->size) + gaps - 1;
        if (width > room)
            break;
        p->is_kept = true;
    }
    free((void *)ranked.at);
}

/* ---- Names together ---- */

typedef struct listed_name {
    char **slot;
    uint64_t own_name;    /* its hash */
    const char *compared; /* from its main word on */
    size_t shared;        /* bytes, with the one before: NONE if they are the same */
    bool begins_group;    /* of those with one own name */
} listed_name;

static char *shortened(const listed_name *name, const index_list *places, size_t width) {
    name_pieces pieces = cut_into_pieces(*name->slot, width);
    rank_pieces(&pieces);
    favour_differences(&pieces, name->compared, places);
    keep_what_fits(&pieces, width);
    tks_text text = {0};
    for (const name_piece *p = pieces.at; p < pieces.at + pieces.count; p++) {
        if (p->is_kept)
            tks_put_bytes(&text, p->at, p->size);
        else if (p == pieces.at || p[-1].is_kept)
            tks_put(&text, ELLIPSIS);
    }
    free(pieces.at);
    return (char *)string_of(&text);
}

static listed_name list_name(char **slot, size_t width) {
    name_pieces pieces = cut_into_pieces(*slot, width);
    listed_name listed = {slot, .compared = *slot};
    if (pieces.count) {
        word main_word = main_word_of(&pieces);
        listed.own_name = hash_of_own_name(&pieces, main_word);
        listed.compared = pieces.at[main_word.start].at;
    }
    free(pieces.at);
    return listed;
}

static int by_own_name_then_text(const void *left, const void *right) {
    const listed_name *a = left, *b = right;
    return a->own_name != b->own_name ? ORDER(a->own_name, b->own_name)
                                      : strcmp(a->compared, b->compared);
}

static size_t bytes_in_common(const char *earlier, const char *later) {
    size_t size = 0;
    while (later[size] && later[size] == earlier[size])
        size++;
    return later[size] ? size : NONE;
}

static int latest_first(const void *left, const void *right) {
    return ORDER(*(const size_t *)right, *(const size_t *)left);
}

static void note_parting(index_list *places, size_t *least, size_t shared) {
    if (shared < *least)
        PUSH(*places, shared);
    *least = at_most(*least, shared);
}

/* In sorted order, a name has less and less in common with those further away. */
static void find_partings(index_list *places, const listed_name *names, size_t count, size_t own) {
    enum { NEIGHBOURS = 100 };
    size_t after = own + 1;
    while (after < count && !names[after].begins_group && names[after].shared == NONE)
        after++;
    places->count = 0;
    for (size_t i = own, least = NONE; i + NEIGHBOURS > own && !names[i].begins_group; i--)
        note_parting(places, &least, names[i].shared);
    for (size_t i = after, least = NONE;
         i < at_most(count, after + NEIGHBOURS) && !names[i].begins_group; i++)
        note_parting(places, &least, names[i].shared);
    SORT(*places, latest_first);
}

static bool fits(const char *name, size_t width) {
    return width_of(name, strlen(name)) <= width;
}

void shorten_names(char **names, size_t count, size_t width) {
    size_t fitting = 0;
    while (fitting < count && fits(names[fitting], width))
        fitting++;
    if (fitting == count)
        return;
    listed_name *listed = allocate(count, sizeof *listed);
    for (size_t i = 0; i < count; i++)
        listed[i] = list_name(&names[i], width);
    sort_items(listed, count, sizeof *listed, by_own_name_then_text);
    for (size_t i = 0; i < count; i++) {
        listed[i].begins_group = !i || listed[i].own_name != listed[i - 1].own_name;
        listed[i].shared = listed[i].begins_group
                               ? 0
                               : bytes_in_common(listed[i - 1].compared, listed[i].compared);
    }
    index_list places = {0};
    for (size_t i = 0; i < count; i++) {
        if (listed[i].shared != NONE)
            find_partings(&places, listed, count, i);
        char *whole = *listed[i].slot;
        if (fits(whole, width))
            continue;
        *listed[i].slot = shortened(&listed[i], &places, width);
        free(whole);
    }
    free(places.at);
    free(listed);
}
