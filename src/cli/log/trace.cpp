#include "trace.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cxxabi.h>
#include <deque>
#include <map>
#include <simdjson.h>
#include <sys/stat.h>
#include <unordered_map>
#include <vector>

using simdjson::dom::element;
using std::string_view;

namespace {

constexpr size_t HEAD_BYTES = 1 << 16;
constexpr size_t MAX_BYTES = simdjson::SIMDJSON_MAXSIZE_BYTES - HEAD_BYTES;

// Thrown inside this file only.
struct refusal {
    trace_outcome outcome;
    std::string why;
};

// The strings are the parser's, and end with a zero.
struct event {
    string_view name = "", category = "", detail;
    char phase = 0;
    double ts = NAN, dur = NAN;
    uint64_t pid = 0, tid = 0, id = 0;
    simdjson::dom::object args;
    bool has_args = false;
};

inline bool starts_with(string_view text, string_view start) {
    return text.substr(0, start.size()) == start;
}

bool contains(string_view text, string_view part) {
    return text.find(part) != string_view::npos;
}

bool begins_as_a_trace(string_view text) {
    string_view head = text.substr(0, HEAD_BYTES);
    return contains(head, "\"traceEvents\"") ||
           (contains(head, "\"ph\"") && contains(head, "\"pid\""));
}

// Leaves `to` alone if the value is of another type.
template <typename type> inline void take(element value, type &to) {
    if (value.is<type>())
        to = value.get<type>().value_unsafe();
}

template <typename type> void take_member(simdjson::dom::object from, string_view key, type &to) {
    for (auto [name, value] : from)
        if (name == key)
            return take(value, to);
}

// Some tools name their threads where others number them.
uint64_t id_of(element value) {
    uint64_t number;
    if (!value.get(number))
        return number;
    return std::hash<std::string>()(simdjson::minify(value)) >> 32;
}

event event_of(simdjson::dom::object object) {
    event e;
    string_view phase;
    for (auto [key, value] : object) {
        if (key == "pid")
            e.pid = id_of(value);
        else if (key == "tid")
            e.tid = id_of(value);
        else if (key == "ph")
            take(value, phase);
        else if (key == "ts")
            take(value, e.ts);
        else if (key == "dur")
            take(value, e.dur);
        else if (key == "name")
            take(value, e.name);
        else if (key == "args")
            e.has_args = !value.get(e.args);
        else if (key == "cat")
            take(value, e.category);
        else if (key == "id")
            e.id = id_of(value);
    }
    e.phase = phase.empty() ? '\0' : phase[0];
    if (e.has_args)
        take_member(e.args, "detail", e.detail);
    return e;
}

// A hash that reads three bytes. It tells most names of events apart.
size_t glance_at(string_view name) {
    if (name.empty())
        return 0;
    size_t hash = name.size();
    for (char byte : {name.front(), name[name.size() / 2], name.back()})
        hash = hash * 31 + static_cast<unsigned char>(byte);
    return hash;
}

bool comes_before(const span &a, const span &b) {
    if (a.track != b.track)
        return a.track < b.track;
    if (a.begin_ns != b.begin_ns)
        return a.begin_ns < b.begin_ns;
    bool a_is_empty = a.end_ns == a.begin_ns, b_is_empty = b.end_ns == b.begin_ns;
    if (a_is_empty != b_is_empty)
        return a_is_empty;
    if (a.end_ns != b.end_ns)
        return a.end_ns > b.end_ns;
    return a_is_empty ? a.order < b.order : a.order > b.order;
}

// A tracer writes a span when it ends, after those inside it. So, read backwards, a span need only
// wait on a stack until one comes that is not inside it. Only those that this leaves out of order
// are sorted: a few in clang's traces, and at worst all.
void put_in_order(std::vector<span> &spans) {
    std::vector<span> waiting, strays;
    auto placed = spans.end(); // from here on they are in order
    auto place_top = [&] {
        if (placed == spans.end() || comes_before(waiting.back(), *placed))
            *--placed = waiting.back();
        else
            strays.push_back(waiting.back());
        waiting.pop_back();
    };
    for (auto each = spans.rbegin(); each != spans.rend(); ++each) {
        while (!waiting.empty() && comes_before(*each, waiting.back()))
            place_top();
        waiting.push_back(*each);
    }
    while (!waiting.empty())
        place_top();
    std::sort(strays.begin(), strays.end(), comes_before);
    std::copy(strays.begin(), strays.end(), spans.begin());
    std::inplace_merge(spans.begin(), placed, spans.end(), comes_before);
}

// Takes a trace's events in turn, and holds what `trace` points to.
class collector {
  public:
    void add(element value) {
        order++;
        simdjson::dom::object object;
        if (value.get(object))
            refuse("is not an object");
        event e = event_of(object);
        if (e.phase == 'X')
            add_whole(e);
        else if (e.phase == 'B' || e.phase == 'b')
            open_spans_for(e).push_back(begin_span(e));
        else if (e.phase == 'E' || e.phase == 'e')
            add_end(e);
        else if (e.phase == 'M')
            add_metadata(e);
        else if (e.phase == 'i' && e.category == "tickslot")
            is_cut_short = true;
    }

    trace finish(uint64_t epoch_ns) {
        end_open_spans();
        if (spans.empty() && largest_total.phase)
            add_whole(largest_total); // granularity dropped even the span around all others
        if (spans.empty())
            throw refusal{BAD_TRACE, "is a trace with no spans: it has no X, B or b events"};
        put_in_order(spans);
        for (const span &each : spans)
            if (!tracks[each.track].span_count++)
                tracks[each.track].spans = &each;
        for (span_track &track : tracks)
            track.program = programs[track.pid];
        return {tracks.data(), names.data(), identities.data(), tracks.size(),
                names.size(),  epoch_ns,     is_cut_short};
    }

    void expect(size_t events) { spans.reserve(events); }

  private:
    std::vector<span> spans;
    std::vector<span_track> tracks;
    std::vector<span_name> names;
    std::vector<span_identity> identities{1};
    std::deque<std::vector<const char *>> tag_lists;
    using name_map = std::unordered_map<string_view, uint32_t>;
    name_map name_numbers;
    std::array<const name_map::value_type *, 2048> recent_names{}; // a shortcut into that map
    std::map<std::pair<uint64_t, uint64_t>, uint32_t> track_numbers;
    std::map<uint64_t, const char *> programs;
    std::map<std::tuple<uint32_t, string_view, uint64_t>, std::vector<span>> open_spans;
    event largest_total;
    uint32_t order = 0, last_track = 0;
    bool is_cut_short = false;

    [[noreturn]] void refuse(const char *why) const {
        throw refusal{BAD_TRACE, "is not a trace that can be read: event " + std::to_string(order) +
                                     " " + why};
    }

    // The limit lets two times be added, and leaves room for microseconds since 1970.
    int64_t nanoseconds(double microseconds) const {
        if (!(microseconds >= 0 && microseconds < 4e15))
            refuse("lacks its ts or dur, or has one that is out of range");
        auto whole = static_cast<int64_t>(microseconds);
        double rest = microseconds - static_cast<double>(whole);
        return whole * 1000 + (rest > 0 ? std::lround(rest * 1000) : 0);
    }

    uint32_t number_of(string_view name) {
        const name_map::value_type *&recent = recent_names[glance_at(name) % recent_names.size()];
        if (!recent || recent->first != name) {
            auto [entry, is_new] = name_numbers.try_emplace(name, names.size());
            if (is_new)
                names.push_back({name.data(), 0});
            recent = &*entry;
        }
        return recent->second;
    }

    uint32_t track_of(const event &e) {
        if (!tracks.empty() && tracks[last_track].pid == e.pid && tracks[last_track].tid == e.tid)
            return last_track;
        auto [entry, is_new] = track_numbers.try_emplace({e.pid, e.tid}, tracks.size());
        if (is_new)
            tracks.push_back({e.pid, e.tid, nullptr, nullptr, nullptr, 0});
        return last_track = entry->second;
    }

    // Async spans nest within their category and id, and the others within their track.
    std::vector<span> &open_spans_for(const event &e) {
        if (e.phase == 'b' || e.phase == 'e')
            return open_spans[{track_of(e), e.category, e.id + 1}];
        return open_spans[{track_of(e), "", 0}];
    }

    void read_identity(const event &e, span &kernel) {
        if (kernel.kind != KERNEL_SPAN || !e.has_args)
            return;
        std::vector<const char *> &texts = tag_lists.emplace_back();
        simdjson::dom::object tags;
        if (!e.args["tags"].get(tags))
            for (auto [name, value] : tags)
                if (value.is_string())
                    texts.insert(texts.end(), {name.data(), value.get_c_str().value_unsafe()});
        const char *key = nullptr;
        take_member(e.args, "key", key);
        kernel.identity = static_cast<uint32_t>(identities.size());
        identities.push_back({key, texts.data(), texts.size() / 2});
    }

    span begin_span(const event &e) {
        span made{};
        made.begin_ns = made.end_ns = nanoseconds(e.ts);
        made.track = track_of(e);
        made.order = order;
        made.name = made.event = number_of(e.name);
        made.detail = e.detail.empty() ? nullptr : e.detail.data();
        if (made.detail && (e.name == "RunPass" || e.name == "RunLoopPass"))
            made.name = number_of(e.detail);
        if (e.category == "kernel")
            made.kind = KERNEL_SPAN;
        else if (e.category == "tickslot")
            made.kind = UNTIMED_SPAN;
        read_identity(e, made);
        return made;
    }

    void add_whole(const event &e) {
        constexpr string_view total = "Total ";
        if (starts_with(e.name, total) && e.has_args && !e.args["count"].error()) {
            event sum = e;
            sum.name.remove_prefix(total.size());
            uint32_t name = number_of(sum.name);
            names[name].total_ns = static_cast<uint64_t>(nanoseconds(sum.dur));
            if (!largest_total.phase || sum.dur > largest_total.dur)
                largest_total = sum;
            return;
        }
        spans.push_back(begin_span(e));
        spans.back().end_ns += nanoseconds(e.dur);
    }

    void add_end(const event &e) {
        std::vector<span> &open = open_spans_for(e);
        if (open.empty())
            refuse("ends a span that never began on its thread");
        span ended = open.back();
        open.pop_back();
        ended.end_ns = nanoseconds(e.ts);
        ended.order = order;
        if (ended.end_ns < ended.begin_ns)
            refuse("ends a span before it began");
        if (ended.kind == KERNEL_SPAN && !e.name.empty())
            ended.name = number_of(e.name); // it may have been named anew
        read_identity(e, ended);
        spans.push_back(ended);
    }

    void add_metadata(const event &e) {
        if (e.has_args && e.name == "process_name")
            take_member(e.args, "name", programs[e.pid]);
        else if (e.has_args && e.name == "thread_name")
            take_member(e.args, "name", tracks[track_of(e)].name);
    }

    void end_open_spans() {
        size_t first_open = spans.size();
        for (const auto &[where, open] : open_spans)
            spans.insert(spans.end(), open.rbegin(), open.rend());
        std::vector<int64_t> ends(tracks.size());
        for (const span &each : spans)
            ends[each.track] = std::max(ends[each.track], each.end_ns);
        for (size_t i = first_open; i < spans.size(); i++) {
            spans[i].end_ns = ends[spans[i].track];
            spans[i].order = ++order;
            spans[i].unfinished = true;
        }
    }
};

} // namespace

struct trace_reader {
    simdjson::dom::parser parser;
    std::vector<char> buffer;
    collector events;
    std::string problem;
};

namespace {

[[noreturn]] void refuse_unreadable() {
    throw refusal{BAD_TRACE, std::string("cannot be read: ") + std::strerror(errno)};
}

// Leaves HEAD_BYTES of room after the text, which covers the parser's padding.
string_view load(std::vector<char> &buffer, const char *path) {
    std::unique_ptr<std::FILE, int (*)(std::FILE *)> file(std::fopen(path, "rb"), std::fclose);
    struct stat status;
    if (!file || fstat(fileno(file.get()), &status) != 0)
        refuse_unreadable();
    size_t size = 0;
    for (size_t wanted = static_cast<size_t>(status.st_size) + 1; !std::feof(file.get());
         wanted = 2 * size) {
        if (wanted > MAX_BYTES)
            throw refusal{BAD_TRACE, "is too large: a trace must be under 4 GiB"};
        buffer.resize(std::max(buffer.size(), wanted + HEAD_BYTES));
        size += std::fread(buffer.data() + size, 1, wanted - size, file.get());
        if (std::ferror(file.get()))
            refuse_unreadable();
    }
    return {buffer.data(), size};
}

string_view trimmed(string_view text) {
    constexpr string_view byte_order_mark = "\xEF\xBB\xBF", blanks = " \t\r\n";
    if (starts_with(text, byte_order_mark))
        text.remove_prefix(byte_order_mark.size());
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

// The format lets a bare array lack its bracket, so that a program need not live to write it.
string_view with_array_closed(string_view text, std::vector<char> &buffer) {
    if (!starts_with(text, "[") || (text.back() != ',' && text.back() != '}'))
        return text;
    size_t size = text.back() == ',' ? text.size() : text.size() + 1;
    buffer[static_cast<size_t>(text.data() - buffer.data()) + size - 1] = ']';
    return {text.data(), size};
}

refusal why_not_json(string_view text, simdjson::error_code error) {
    if (error == simdjson::MEMALLOC)
        throw std::bad_alloc();
    if (text.empty())
        return {NOT_A_TRACE, "is empty"};
    if (starts_with(text, "\x1F\x8B"))
        return {NOT_A_TRACE, "is compressed; unpack it first"};
    if (starts_with(text, "\xFF\xFE") || starts_with(text, "\xFE\xFF"))
        return {NOT_A_TRACE, "is UTF-16; save it as UTF-8"};
    if (starts_with(text, "{\"v\":"))
        return {NOT_A_TRACE, "is a log already, which every command reads as it is"};
    if (!begins_as_a_trace(text))
        return {NOT_A_TRACE, "is not JSON, so it is not a Chrome trace"};
    if (error == simdjson::UTF8_ERROR)
        return {BAD_TRACE, "is a trace that is not in UTF-8"};
    return {BAD_TRACE, "is a torn trace: its JSON is cut short or damaged, as when the compiler is "
                       "killed or still runs. Compile that file again"};
}

trace read_events(trace_reader &reader, const char *path) {
    constexpr bool copy_to_pad = false;
    string_view text = with_array_closed(trimmed(load(reader.buffer, path)), reader.buffer);
    element root;
    if (auto error = reader.parser.parse(text.data(), text.size(), copy_to_pad).get(root))
        throw why_not_json(text, error);
    simdjson::dom::array events;
    bool is_bare_array = !root.get(events) && begins_as_a_trace(text);
    if (!is_bare_array && root["traceEvents"].get(events))
        throw refusal{NOT_A_TRACE, "is JSON, but not a Chrome trace: it has no traceEvents"};

    reader.events = collector();
    reader.events.expect(events.size());
    for (element each : events)
        reader.events.add(each);
    uint64_t epoch_us = 0;
    if (root.is_object())
        take_member(root.get_object().value_unsafe(), "beginningOfTime", epoch_us);
    return reader.events.finish(epoch_us < INT64_MAX / 2000 ? epoch_us * 1000 : 0);
}

} // namespace

trace_reader *new_trace_reader(void) {
    return new (std::nothrow) trace_reader;
}

void free_trace_reader(trace_reader *reader) {
    delete reader;
}

trace_outcome read_trace(trace_reader *reader, const char *path, trace *found,
                         const char **problem) {
    try {
        *found = read_events(*reader, path);
        return TRACE_READ;
    } catch (refusal &refused) {
        reader->problem = std::move(refused.why);
        *problem = reader->problem.c_str();
        return refused.outcome;
    } catch (const std::bad_alloc &) {
        *problem = "does not fit in memory";
        return BAD_TRACE;
    }
}

bool looks_like_a_trace(const char *path) {
    char head[HEAD_BYTES];
    std::FILE *file = std::fopen(path, "rb");
    if (!file)
        return false;
    size_t size = std::fread(head, 1, sizeof head, file);
    std::fclose(file);
    return !starts_with({head, size}, "{\"v\":") && begins_as_a_trace({head, size});
}

char *demangled(const char *symbol) {
    // Without the check, a C function `f` would be read as the type float.
    return starts_with(symbol, "_Z") ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr)
                                     : nullptr;
}
