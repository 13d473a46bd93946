#include "rename.h"

enum { MOST_GROUPS = 9 };

/* The number of the group that the text names at this place, or 0. */
static size_t group_at(const char *text) {
    bool is_group = text[0] == '\\' && text[1] >= '1' && text[1] <= '9';
    return is_group ? (size_t)(text[1] - '0') : 0;
}

/* How many bytes of the text stand for one thing. */
static size_t step_at(const char *text) {
    bool is_escape = group_at(text) || !strncmp(text, "\\\\", 2);
    return is_escape ? 2 : 1;
}

/* ---- Rules ---- */

static char *compile(regex_t *pattern, const char *written, size_t length) {
    char *source = formatted("%.*s", (int)length, written);
    int error = regcomp(pattern, source, REG_EXTENDED);
    free(source);
    if (!error)
        return NULL;
    char reason[128];
    regerror(error, pattern, reason, sizeof reason);
    return formatted("the regular expression is wrong: %s", reason);
}

char *add_rename_rule(rename_rules *rules, const char *written) {
    const char *equals = strrchr(written, '=');
    if (!equals || equals == written)
        return formatted("it must be REGEX=TEXT, as in '^/tmp/[^/]*/=tmp/'");
    rename_rule rule = {allocate(1, sizeof(regex_t)), equals + 1};
    char *problem = compile(rule.pattern, written, (size_t)(equals - written));
    if (problem) {
        free(rule.pattern);
        return problem;
    }
    PUSH(*rules, rule);
    for (const char *at = rule.text; *at; at += step_at(at))
        if (group_at(at) > rule.pattern->re_nsub)
            return formatted("the regular expression has no group %zu", group_at(at));
    return NULL;
}

void free_rename_rules(rename_rules *rules) {
    for (size_t i = 0; i < rules->count; i++) {
        regfree(rules->at[i].pattern);
        free(rules->at[i].pattern);
    }
    free(rules->at);
}

/* ---- Names ---- */

static void put_replacement(tks_text *out, const char *text, const char *matched,
                            const regmatch_t *groups) {
    for (const char *at = text; *at; at += step_at(at)) {
        const regmatch_t *group = &groups[group_at(at)];
        if (!group_at(at))
            tks_put_bytes(out, at, 1);
        else if (group->rm_so >= 0)
            tks_put_bytes(out, matched + group->rm_so, (size_t)(group->rm_eo - group->rm_so));
    }
}

/* An empty match, as of '^' or 'x*', counts only if it is the first, and ends the search. */
static void apply_rule(tks_text *out, const rename_rule *rule, const char *name) {
    regmatch_t groups[MOST_GROUPS + 1];
    const char *rest = name;
    for (int flags = 0; !regexec(rule->pattern, rest, COUNT_OF(groups), groups, flags);) {
        bool is_empty = groups[0].rm_so == groups[0].rm_eo;
        if (is_empty && rest != name)
            break;
        tks_put_bytes(out, rest, (size_t)groups[0].rm_so);
        put_replacement(out, rule->text, rest, groups);
        rest += groups[0].rm_eo;
        if (is_empty)
            break;
        flags = REG_NOTBOL;
    }
    tks_put(out, rest);
}

static const char *apply_rules(renamer *r, const char *name) {
    tks_text text = {0};
    tks_put(&text, name);
    for (size_t i = 0; i < r->rules.count; i++) {
        tks_text next = {0};
        apply_rule(&next, &r->rules.at[i], string_of(&text));
        tks_text_free(&text);
        text = next;
    }
    const char *result = intern(&r->new_names, string_of(&text));
    tks_text_free(&text);
    return result;
}

const char *renamed(renamer *r, const char *name) {
    if (!name || !r->rules.count)
        return name;
    size_t number = number_of(&r->old_names, KEY((uintptr_t)name));
    if (number == r->results.count)
        PUSH(r->results, apply_rules(r, name));
    return r->results.at[number];
}

void free_renamer(renamer *r) {
    free_dictionary(&r->old_names);
    free_dictionary(&r->new_names);
    free(r->results.at);
}
