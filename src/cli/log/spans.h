// Makes spans of a trace's events. It is C++, and only for trace.cpp.
#ifndef CLI_LOG_SPANS_H
#define CLI_LOG_SPANS_H

#include "trace.h"

#include <array>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

// Thrown only as far as read_trace.
struct refusal {
    trace_outcome outcome;
    std::string why;
};

// A double alone would lose the low digits of a large time. The whole part wraps.
struct microseconds {
    enum { ABSENT, VALID, INVALID } state = ABSENT;
    uint64_t whole = 0;
    uint32_t rest_ns = 0;
};

struct trace_event {
    std::string_view name, category;
    std::string_view subject; // for an M event, the name that it gives
    char phase = 0;
    microseconds ts, dur;
    uint64_t pid = 0, tid = 0;
    uint64_t id = 0; // a hash of an async event's id and scope
    bool id_is_local = false;
    int64_t count = -1; // of a `Total` event
    uint32_t identity = 0;
};

// Takes a trace's events in turn, and holds what `trace` points to.
class span_collector {
  public:
    // Forgets the last trace, but keeps its memory.
    void begin(size_t events);
    void add(const trace_event &e);
    // The caller fills in the identities. `epoch_us` is the time of day at a ts of 0, or 0.
    trace finish(uint64_t epoch_us);

    // A copy with a final zero, which lasts as long as the trace.
    const char *keep(std::string_view text);
    [[noreturn]] void refuse(const char *why) const;

  private:
    // Half a span.
    struct edge {
        span half;
        uint64_t group; // a beginning and its end have the same
        uint64_t pid;
        bool is_end, is_async, is_global;
    };
    using name_map = std::unordered_map<std::string_view, uint32_t>;
    using track_key = std::tuple<uint64_t, uint64_t, bool>;

    std::vector<span> spans;
    struct {
        std::deque<std::vector<char>> texts;
        std::string_view last_text;
        std::vector<edge> edges;
        std::vector<span_track> tracks;
        std::vector<span_name> names;
        name_map name_numbers;
        std::array<const name_map::value_type *, 2048> recent_names{}; // a shortcut into that map
        std::map<track_key, uint32_t> track_numbers;
        std::map<uint64_t, const char *> programs;
        trace_event largest_total;
        microseconds origin;
        uint32_t events = 0, last_track = 0;
        size_t other_events = 0, stray_ends = 0;
        bool has_limit_mark = false;
    } now;

    int64_t nanoseconds(microseconds time, uint64_t since) const;
    uint32_t number_of(std::string_view name);
    uint32_t track_of(const trace_event &e, track_key key);
    uint32_t thread_of(const trace_event &e);
    span begin_span(const trace_event &e, uint32_t track);
    void add_whole(const trace_event &e);
    void add_total(const trace_event &e);
    void add_edge(const trace_event &e, bool is_end, bool is_async);
    void add_metadata(const trace_event &e);

    bool writes_parents_first(bool is_llvms) const;
    void join_edges(const edge &beginning, const edge &end, bool parents_first);
    static bool nest_as_written(const edge *first, const edge *end);
    template <typename keyer> void pair_edges(keyer key_of, bool parents_first);
    void pair_all_edges(bool parents_first);
    void end_open_spans();
    void mark_own_spans();
};

#endif
