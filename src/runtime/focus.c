/* TICKSLOT_FOCUS: terms between commas. A term is a range of sequence numbers (7, 10:20, 10:, :20)
 * or a glob (* ? [a-z]); a leading minus makes it an exclusion. A kernel is in focus if no
 * exclusion matches it and, where there are other terms, one of those does. */
#include "process.h"

uint64_t tks_parse_number(const char **at) {
    uint64_t value = 0;
    for (; **at >= '0' && **at <= '9'; ++*at)
        value = value < UINT64_MAX / 10 - 1 ? value * 10 + (uint64_t)(**at - '0') : UINT64_MAX;
    return value;
}

static bool parse_range(const char *at, const char *end, uint64_t *low, uint64_t *high) {
    const char *start = at;
    *low = *high = tks_parse_number(&at);
    if (at < end && *at == ':')
        *high = ++at < end ? tks_parse_number(&at) : UINT64_MAX;
    return at == end && at > start;
}

/* Matches one character of the name, and gives what follows it in the glob; or null. */
static const char *match_one(const char *glob, const char *end, const char *name) {
    const char *close =
        *glob == '[' && end - glob > 2 ? memchr(glob + 2, ']', (size_t)(end - glob - 2)) : NULL;
    if (!close)
        return *glob == *name || *glob == '?' ? glob + 1 : NULL;
    bool negated = glob[1] == '!', found = false;
    for (glob += 1 + negated; glob < close; glob++) {
        bool range = glob + 2 < close && glob[1] == '-';
        found |= range ? *name >= glob[0] && *name <= glob[2] : *name == *glob;
        glob += range ? 2 : 0;
    }
    return found != negated ? close + 1 : NULL;
}

static bool match_glob(const char *glob, const char *end, const char *name) {
    const char *after_star = NULL, *resume = NULL;
    while (*name || (glob < end && *glob == '*')) {
        const char *next = glob < end && *glob != '*' ? match_one(glob, end, name) : NULL;
        if (next) {
            name += *glob != *name && tks_utf8_length(name) ? tks_utf8_length(name) : 1;
            glob = next;
        } else if (glob < end && *glob == '*') {
            after_star = ++glob;
            resume = name;
        } else if (after_star) {
            glob = after_star;
            name = ++resume;
        } else {
            return false;
        }
    }
    return glob == end;
}

/* Steps to the next term. Spaces around one are dropped. */
static bool next_term(const char **start, const char **end, bool *excludes) {
    *start = *end + strspn(*end, ", ");
    *end = *start + strcspn(*start, ",");
    *excludes = **start == '-';
    bool found = *end > *start;
    while (found && (*end)[-1] == ' ')
        --*end;
    *start += *excludes;
    return found;
}

bool tks_focus_is_valid(const char *focus) {
    uint64_t low, high;
    bool excludes;
    for (const char *start, *end = focus; next_term(&start, &end, &excludes);)
        if (start == end || (parse_range(start, end, &low, &high) && low > high))
            return false;
    return true;
}

bool tks_in_focus(const char *name, uint64_t sequence) {
    if (!tks_wants(TKS_WANT_FOCUS))
        return true;
    bool excludes, excluded = false, chosen = false, any_choice = false;
    tks_lock(&tks_settings.lock);
    const char *start, *end = tks_settings.focus;
    while (end && next_term(&start, &end, &excludes)) {
        uint64_t low, high;
        bool matches = (name && match_glob(start, end, name)) ||
                       (sequence && parse_range(start, end, &low, &high) && sequence >= low &&
                        sequence <= high);
        *(excludes ? &excluded : &chosen) |= matches;
        any_choice |= !excludes;
    }
    tks_unlock(&tks_settings.lock);
    return !excluded && (chosen || !any_choice);
}
