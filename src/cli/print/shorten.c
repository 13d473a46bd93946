/* A name is cut into pieces, and each gets a rank. Pieces are kept in that order while there is
 * room, and each gap becomes an ellipsis. What stands outside all brackets ranks by how near it is
 * to the end of its word, which has a function's own name and a path's file. What is inside ranks
 * by its depth. But a piece at which the name parts from another comes early, wherever it is. */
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

/* ---- One name ---- */

typedef struct name_piece {
    size_t start, size;
    size_t rank; /* the lowest is kept first */
    bool is_kept;
} name_piece;

typedef LIST(name_piece) name_pieces;

/* The ranks of pieces outside brackets are below these, but for the start of a long word. */
enum { OF_DIFFERENCES = 12, OF_FIRST_PIECE = 40, A_DEPTH = 1 << 12, LONGEST_PIECE = 24 };

static void add_pieces(name_pieces *pieces, const char *name, const name_walk *token, size_t rank) {
    for (const char *at = token->at, *end = at + token->size; at < end;) {
        const char *start = at;
        while (at < end && at - start < LONGEST_PIECE)
            at += tks_utf8_length(at);
        PUSH(*pieces, (name_piece){(size_t)(start - name), (size_t)(at - start), rank, false});
    }
}

/* Brackets after a blank hold no arguments, but a remark such as "(unfinished)". Within one depth,
 * the earlier arguments come first. */
static name_pieces cut_into_pieces(const char *name) {
    name_pieces pieces = {0};
    size_t remarks = 0;
    for (name_walk each = tokens_of(name); next_token(&each);) {
        if (!each.depth)
            remarks = each.kind == OPENING_TOKEN && each.at > name && each.at[-1] == ' ';
        size_t depth = minus(each.depth, remarks);
        add_pieces(&pieces, name, &each,
                   depth ? depth * A_DEPTH + at_most(pieces.count, A_DEPTH - 1) : 0);
    }
    size_t from_end = 0;
    for (size_t i = pieces.count; i--;) {
        name_piece *p = &pieces.at[i];
        if (p->rank)
            continue;
        from_end = name[p->start] == ' ' ? 0 : from_end;
        p->rank = at_most(from_end, A_DEPTH - 1);
        from_end += strchr("<>()", name[p->start]) ? 0 : p->size;
    }
    pieces.at[0].rank = at_most(pieces.at[0].rank, OF_FIRST_PIECE);
    return pieces;
}

/* `places` are where it parts from other names, the latest first. A sign alone would say little. */
static void favour_differences(name_pieces *pieces, const char *name, const index_list *places) {
    size_t at = pieces->count - 1;
    for (size_t i = 0; i < places->count; i++) {
        while (pieces->at[at].start > places->at[i])
            at--;
        size_t last = at;
        while (last + 1 < pieces->count && strchr(", :<(", name[pieces->at[last].start]))
            last++;
        for (size_t favoured = at; favoured <= last; favoured++)
            pieces->at[favoured].rank =
                at_most(pieces->at[favoured].rank, (i ? OF_DIFFERENCES : 1) + i);
    }
}

static int by_rank(const void *left, const void *right) {
    const name_piece *a = *(name_piece *const *)left, *b = *(name_piece *const *)right;
    return a->rank != b->rank ? ORDER(a->rank, b->rank) : ORDER(b->start, a->start);
}

/* At first all is one gap. Keeping a piece ends a gap, shortens it or splits it. */
static void keep_what_fits(name_pieces *pieces, const char *name, size_t room) {
    LIST(name_piece *) ranked = {0};
    for (size_t i = 0; i < pieces->count; i++)
        PUSH(ranked, &pieces->at[i]);
    SORT(ranked, by_rank);
    size_t width = 1;
    for (size_t i = 0; i < ranked.count; i++) {
        name_piece *p = ranked.at[i];
        size_t gaps = (p > pieces->at && !p[-1].is_kept) +
                      (p + 1 < pieces->at + pieces->count && !p[1].is_kept);
        width += width_of(name + p->start, p->size) + gaps - 1;
        if (width > room)
            break;
        p->is_kept = true;
    }
    free((void *)ranked.at);
}

static char *shortened(const char *name, const index_list *places, size_t width) {
    name_pieces pieces = cut_into_pieces(name);
    favour_differences(&pieces, name, places);
    keep_what_fits(&pieces, name, width);
    tks_text text = {0};
    for (const name_piece *p = pieces.at; p < pieces.at + pieces.count; p++) {
        if (p->is_kept)
            tks_put_bytes(&text, name + p->start, p->size);
        else if (p == pieces.at || p[-1].is_kept)
            tks_put(&text, ELLIPSIS);
    }
    free(pieces.at);
    char *result = formatted("%s", string_of(&text));
    tks_text_free(&text);
    return result;
}

/* ---- Names together ---- */

static int by_text(const void *left, const void *right) {
    return strcmp(**(char **const *)left, **(char **const *)right);
}

static int latest_first(const void *left, const void *right) {
    return ORDER(*(const size_t *)right, *(const size_t *)left);
}

/* NONE if they are the same. */
static size_t bytes_in_common(const char *earlier, const char *later) {
    size_t size = 0;
    while (later[size] && later[size] == earlier[size])
        size++;
    return later[size] ? size : NONE;
}

/* In sorted order, a name has less and less in common with those further away. `shared` says how
 * much each has with the one before. */
static void find_partings(index_list *places, const size_t *shared, size_t count, size_t own) {
    enum { NEIGHBOURS = 100 };
    places->count = 0;
    size_t after = own + 1;
    while (after < count && shared[after] == NONE)
        after++;
    for (size_t i = own, least = NONE; i > minus(own, NEIGHBOURS); i--) {
        if (shared[i] < least)
            PUSH(*places, shared[i]);
        least = at_most(least, shared[i]);
    }
    for (size_t i = after, least = NONE; i < at_most(count, after + NEIGHBOURS); i++) {
        if (shared[i] < least)
            PUSH(*places, shared[i]);
        least = at_most(least, shared[i]);
    }
    SORT(*places, latest_first);
}

void shorten_names(char **names, size_t count, size_t width) {
    bool all_fit = true;
    for (size_t i = 0; i < count && all_fit; i++)
        all_fit = width_of(names[i], strlen(names[i])) <= width;
    if (all_fit)
        return;
    LIST(char **) sorted = {0};
    for (size_t i = 0; i < count; i++)
        PUSH(sorted, &names[i]);
    SORT(sorted, by_text);
    size_t *shared = allocate(count, sizeof *shared);
    for (size_t i = 1; i < count; i++)
        shared[i] = bytes_in_common(*sorted.at[i - 1], *sorted.at[i]);
    index_list places = {0};
    for (size_t i = 0; i < count; i++) {
        char *name = *sorted.at[i];
        if (width_of(name, strlen(name)) <= width)
            continue;
        if (shared[i] != NONE)
            find_partings(&places, shared, count, i);
        *sorted.at[i] = shortened(name, &places, width);
        free(name);
    }
    free((void *)sorted.at);
    free(places.at);
    free(shared);
}
