#include "spans.h"

enum { MOST_OPEN = 5000 };

static bool same_track(json_object *one, json_object *other) {
    return NUMBER(one, "pid") == NUMBER(other, "pid") && NUMBER(one, "tid") == NUMBER(other, "tid");
}

static int64_t nanoseconds(json_object *event, const char *key) {
    return (int64_t)(json_object_get_double(KEY(event, key)) * 2000 + 1) / 2;
}

/* The beginning or the end of a span, or an instant. */
typedef struct edge {
    char phase;
    int64_t ns;
    json_object *event;
} edge;

/* A span may be written at its end. It begins before the whole spans that lie within it.
 */
static int place_to_begin(const edge *edges, int count, int64_t ns) {
    int place = count, depth = 0;
    for (int at = count - 1; at >= 0 && depth >= 0 && edges[at].ns >= ns; at--) {
        depth += (edges[at].phase == 'E') - (edges[at].phase == 'B');
        if (!depth)
            place = at;
    }
    return place;
}

static bool is_kernel(json_object *event) {
    return !strcmp(TEXT(event, "cat"), "kernel");
}

static int add_edges(edge *edges, int count, json_object *event) {
    edge first = {*TEXT(event, "ph"), nanoseconds(event, "ts"), event};
    if (first.phase != 'X') {
        edges[count] = first;
        return count + 1;
    }
    int place = place_to_begin(edges, count, first.ns);
    memmove(edges + place + 1, edges + place, (size_t)(count - place) * sizeof *edges);
    edges[place] = (edge){'B', first.ns, event};
    edges[count + 1] = (edge){'E', first.ns + nanoseconds(event, "dur"), event};
    return count + 2;
}

static void append_edges(string *to, const edge *edges, int count) {
    static const char *open[MOST_OPEN];
    int depth = 0;
    for (int i = 0; i < count; i++) {
        char phase = edges[i].phase;
        const char *name = TEXT(edges[i].event, "name");
        int64_t gap = i ? edges[i].ns - edges[i - 1].ns : 0;
        if (gap < 0 || (phase == 'E' && (!depth || strcmp(open[--depth], name) != 0)))
            ck_abort_msg("edge %d, %c %s, is out of place", i, phase, name);
        if (gap)
            append(to, " +%lld", (long long)gap);
        if (phase == 'B')
            append(to, " %s%s{", is_kernel(edges[i].event) ? "@" : "", open[depth++] = name);
        else
            append(to, " %s", phase == 'E' ? "}" : name);
    }
    ck_assert_msg(!depth, "%s is never ended", depth ? open[depth - 1] : "");
}

static int append_track(string *to, json_object *trace, json_object *track) {
    edge *edges = calloc(2 * (size_t)LENGTH(trace) + 1, sizeof *edges);
    int count = 0, events = 0;
    for (int i = 0; i < LENGTH(trace); i++) {
        json_object *event = ITEM(trace, i);
        if (*TEXT(event, "ph") != 'M' && same_track(event, track)) {
            count = add_edges(edges, count, event);
            events++;
        }
    }
    append_edges(to, edges, count);
    free(edges);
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
