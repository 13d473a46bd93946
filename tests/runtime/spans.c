#include "spans.h"

enum { MOST_OPEN = 5000 };

static bool same_track(json_object *one, json_object *other) {
    return NUMBER(one, "pid") == NUMBER(other, "pid") && NUMBER(one, "tid") == NUMBER(other, "tid");
}

static int64_t nanoseconds(json_object *event, const char *key) {
    return (int64_t)(json_object_get_double(KEY(event, key)) * 2000 + 1) / 2;
}

static int append_track(string *to, json_object *trace, json_object *track) {
    static const char *open[MOST_OPEN];
    int depth = 0, events = 0;
    int64_t last = -1;
    for (int i = 0; i < LENGTH(trace); i++) {
        json_object *event = ITEM(trace, i);
        char phase = *TEXT(event, "ph");
        if (phase == 'M' || !same_track(event, track))
            continue;
        events++;
        const char *name = TEXT(event, "name");
        int64_t ns = nanoseconds(event, "ts");
        if (ns < last || (phase == 'E' && (!depth || strcmp(open[--depth], name) != 0)))
            ck_abort_msg("event %d, %c %s, is out of place", i, phase, name);
        if (last >= 0 && ns > last)
            append(to, " +%lld", (long long)(ns - last));
        last = ns;
        if (phase == 'X') {
            last += nanoseconds(event, "dur");
            append(to, " %s{ +%lld }", name, (long long)(last - ns));
        } else if (phase == 'B')
            append(to, " %s%s{", strcmp(TEXT(event, "cat"), "kernel") ? "" : "@",
                   open[depth++] = name);
        else
            append(to, " %s", phase == 'E' ? "}" : name);
    }
    ck_assert_msg(!depth, "%s is never ended", depth ? open[depth - 1] : "");
    return events;
}

const char *spans_of(const char *path) {
    json_object *trace = read_trace(path);
    string all = {0};
    int unseen = 0;
    for (int i = 0; i < LENGTH(trace); i++) {
        json_object *event = ITEM(trace, i);
        if (*TEXT(event, "ph") != 'M') {
            unseen++;
        } else if (!strcmp(TEXT(event, "name"), "thread_name")) {
            append(&all, all.length ? " |" : "%s", "");
            unseen -= append_track(&all, trace, event);
        }
    }
    ck_assert_msg(!unseen, "some events are on no named track");
    json_object_put(trace);
    return all.length ? all.text + 1 : "";
}

int64_t self_time_in(const char *spans, const char *name) {
    static bool counts[MOST_OPEN];
    int64_t sum = 0;
    size_t depth = 0, length = strlen(name);
    for (const char *at = spans; *at; at++) {
        bool begins_word = at == spans || at[-1] == ' ';
        if (begins_word && *at == '+') {
            sum += counts[depth] ? strtoll(at, NULL, 10) : 0;
        } else if (*at == '}') {
            depth--;
        } else if (begins_word && *at != '|') {
            counts[depth + 1] = *at == '@' ? counts[depth] : !strncmp(at, name, length);
            depth++;
            while (*at != '{')
                at++;
        }
    }
    return sum;
}
