// Whole spans are kept as they come. Beginnings and ends are paired once all are known, since the
// format lets events stand in any order.
#include "spans.h"

#include <algorithm>
#include <cstring>

using std::string_view;

namespace {

event_role role_of(string_view event) {
    static const std::unordered_map<string_view, event_role> roles = {
        {"Frontend", IN_FRONT_END},
        {"Backend", IN_BACK_END},
        {"ExecuteLinker", IN_LINKER},
        {"COFF link", IN_LINKER},
        {"LTO", IN_LTO},
        {"Source", INCLUDES_FILE},
        {"ParseFunctionDefinition", PARSES_FUNCTION},
        {"InstantiateClass", INSTANTIATES_CLASS},
        {"InstantiateFunction", INSTANTIATES_FUNCTION},
        {"CodeGen Function", EMITS_FUNCTION},
        {"RunPass", RUNS_PASS},
        {"RunLoopPass", RUNS_PASS},
        {"OptFunction", GENERATES_CODE}};
    if (event.find("ToFunctionPassAdaptor") != string_view::npos)
        return ADAPTS_TO_FUNCTIONS;
    auto found = roles.find(event);
    return found == roles.end() ? NO_ROLE : found->second;
}

// Our own tracks are named "worker 4712, timers". Null for any other.
const char *own_table_in(const char *thread_name) {
    const char *comma = std::strrchr(thread_name, ',');
    if (!comma || comma[1] != ' ' || std::strchr(comma + 2, ' '))
        return nullptr;
    string_view thread(thread_name, static_cast<size_t>(comma - thread_name));
    size_t space = thread.find_last_not_of("0123456789");
    bool ends_with_id = space < thread.size() - 1 && thread[space] == ' ';
    return ends_with_id ? comma + 2 : nullptr;
}

uint64_t combined(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15;
    return hash ^ hash >> 32;
}

bool holds(const span &outer, const span &inner) {
    return outer.track == inner.track && outer.begin_ns <= inner.begin_ns &&
           inner.end_ns <= outer.end_ns && inner.begin_ns < inner.end_ns;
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

// LLVM writes a span when it ends, after those inside it. So, read backwards, a span need only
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

} // namespace

// ---- Taking events ----

void span_collector::refuse(const char *why) const {
    throw refusal{BAD_TRACE, "is not a trace that can be read: event " +
                                 std::to_string(now.events + 1) + " " + why};
}

// The spans of one function follow each other, and can share a copy.
const char *span_collector::keep(string_view text) {
    constexpr size_t block_bytes = 1 << 16;
    if (now.last_text.data() && text == now.last_text)
        return now.last_text.data();
    if (now.texts.empty() || now.texts.back().capacity() - now.texts.back().size() <= text.size())
        now.texts.emplace_back().reserve(std::max(block_bytes, text.size() + 1));
    std::vector<char> &block = now.texts.back();
    now.last_text = {block.data() + block.size(), text.size()};
    block.insert(block.end(), text.begin(), text.end());
    block.push_back('\0');
    return now.last_text.data();
}

// The limit is 95 years, and lets three such times be added.
int64_t span_collector::nanoseconds(microseconds time, uint64_t since) const {
    constexpr int64_t limit = 3'000'000'000'000'000;
    auto whole = static_cast<int64_t>(time.whole - since);
    if (time.state != microseconds::VALID || whole <= -limit || whole >= limit)
        refuse("lacks its ts or dur, or has one that is out of range");
    return whole * 1000 + time.rest_ns;
}

uint32_t span_collector::number_of(string_view name) {
    auto &recent = now.recent_names[glance_at(name) % now.recent_names.size()];
    if (!recent || recent->first != name) {
        auto entry = now.name_numbers.find(name);
        if (entry == now.name_numbers.end()) {
            string_view kept(keep(name), name.size());
            entry = now.name_numbers.emplace(kept, now.names.size()).first;
            now.names.push_back({kept.data(), role_of(name), 0, 0, 0});
        }
        recent = &*entry;
    }
    return recent->second;
}

uint32_t span_collector::track_of(const trace_event &e, track_key key) {
    auto [entry, is_new] = now.track_numbers.try_emplace(key, now.tracks.size());
    if (is_new)
        now.tracks.push_back({e.pid, e.tid, nullptr, nullptr, std::get<bool>(key), nullptr, 0});
    return entry->second;
}

uint32_t span_collector::thread_of(const trace_event &e) {
    const span_track *last = now.tracks.empty() ? nullptr : &now.tracks[now.last_track];
    if (!last || last->pid != e.pid || last->tid != e.tid || last->is_async)
        now.last_track = track_of(e, {e.pid, e.tid, false});
    return now.last_track;
}

span span_collector::begin_span(const trace_event &e, uint32_t track) {
    if (now.origin.state == microseconds::ABSENT)
        now.origin = e.ts;
    span made{};
    made.begin_ns = made.end_ns = nanoseconds(e.ts, now.origin.whole);
    made.track = track;
    made.name = made.event = number_of(e.name);
    made.category = e.category.empty() ? 0 : number_of(e.category);
    made.order = now.events;
    now.names[made.event].event_count++;
    made.identity = e.identity;
    if (e.subject.empty())
        return made;
    bool runs_pass = now.names[made.event].role == RUNS_PASS;
    made.name = runs_pass ? number_of(e.subject) : made.name;
    made.subject = runs_pass ? now.names[made.name].text : keep(e.subject);
    return made;
}

// Chrome leaves out the length of a span that is still open, and Perfetto gives it as -1.
void span_collector::add_whole(const trace_event &e) {
    span made = begin_span(e, thread_of(e));
    int64_t length = e.dur.state == microseconds::ABSENT ? -1000 : nanoseconds(e.dur, 0);
    made.unfinished = length == -1000;
    if (length < 0 && !made.unfinished)
        refuse("has a negative dur");
    made.end_ns += std::max<int64_t>(length, 0);
    spans.push_back(made);
}

void span_collector::add_total(const trace_event &e) {
    uint32_t name = number_of(e.name.substr(std::strlen("Total ")));
    trace_event sum = e;
    sum.name = now.names[name].text;
    sum.category = sum.subject = {};
    now.names[name].total_ns = static_cast<uint64_t>(std::max<int64_t>(nanoseconds(e.dur, 0), 0));
    now.names[name].total_count = static_cast<uint64_t>(e.count);
    if (!now.largest_total.phase || e.dur.whole > now.largest_total.dur.whole)
        now.largest_total = sum;
}

void span_collector::add_edge(const trace_event &e, bool is_end, bool is_async) {
    bool is_loose = is_async && e.category == "Source" && e.name == "Source";
    edge made{};
    made.pid = e.pid;
    made.is_end = is_end;
    made.is_async = is_async && !is_loose;
    made.is_global = made.is_async && !e.id_is_local;
    if (made.is_async) {
        made.group = combined(std::hash<string_view>()(e.category), e.id);
        made.half = begin_span(e, track_of(e, {e.pid, made.group, true}));
    } else {
        made.half = begin_span(e, thread_of(e));
        made.group = combined(made.half.track + 1, is_loose ? ~e.id : 0);
    }
    made.half.kind = is_loose ? LOOSE_SPAN : TIMER_SPAN;
    now.edges.push_back(made);
}

void span_collector::add_metadata(const trace_event &e) {
    if (!e.subject.empty() && e.name == "process_name") {
        now.programs[e.pid] = keep(e.subject);
    } else if (e.name == "thread_name") {
        uint32_t track = thread_of(e);
        now.tracks[track].own_table = own_table_in(keep(e.subject));
    }
}

void span_collector::begin(size_t events) {
    now = {};
    number_of("");
    spans.clear();
    spans.reserve(events);
}

// S and F are the older spelling of b and e.
void span_collector::add(const trace_event &e) {
    if (e.phase == 'X' && e.count >= 0 && !e.ts.whole && e.category.empty())
        add_total(e);
    else if (e.phase == 'X')
        add_whole(e);
    else if (e.phase == 'B' || e.phase == 'E')
        add_edge(e, e.phase == 'E', false);
    else if (e.phase == 'b' || e.phase == 'e' || e.phase == 'S' || e.phase == 'F')
        add_edge(e, e.phase == 'e' || e.phase == 'F', true);
    else if (e.phase == 'M')
        add_metadata(e);
    else if (e.phase == 'i' && e.category == "tickslot")
        now.has_limit_mark = true;
    else
        now.other_events++;
    if (++now.events == INT32_MAX)
        refuse("is one too many");
}

// ---- Pairing beginnings with ends ----

// Of two whole spans with the same times, only the writer's habit tells which is inside the other.
// Neighbours whose times do tell show that habit. LLVM and our own timeline write the inner first.
bool span_collector::writes_parents_first(bool is_llvms) const {
    constexpr size_t enough = 10000;
    int64_t votes = 0;
    for (size_t i = 1; i < std::min(spans.size(), enough); i++)
        votes += int{holds(spans[i - 1], spans[i])} - int{holds(spans[i], spans[i - 1])};
    auto is_own = [](const span_track &track) { return track.own_table != nullptr; };
    auto has_role = [](const span_name &name) { return name.role != NO_ROLE; };
    if (std::any_of(now.tracks.begin(), now.tracks.end(), is_own))
        return false;
    if (votes)
        return votes > 0;
    return !is_llvms && std::none_of(now.names.begin(), now.names.end(), has_role);
}

// An end may add to what its beginning said, and a kernel of ours may have been named anew.
void span_collector::join_edges(const edge &beginning, const edge &end, bool parents_first) {
    span whole = beginning.half;
    whole.end_ns = end.half.end_ns;
    whole.order = parents_first ? ~whole.order : end.half.order;
    if (end.half.subject)
        whole.subject = end.half.subject;
    if (end.half.identity)
        whole.identity = end.half.identity;
    bool is_own = now.tracks[whole.track].own_table;
    if (is_own && end.half.name && string_view(now.names[whole.category].text) == "kernel")
        whole.name = end.half.name;
    spans.push_back(whole);
}

// Some writers give both halves of a span at its end. Then only the file's order settles ties.
bool span_collector::nest_as_written(const edge *first, const edge *end) {
    std::vector<const span *> open;
    for (const edge *each = first; each < end; each++) {
        if (!open.empty() && each->half.begin_ns < open.back()->begin_ns)
            return false;
        if (!each->is_end)
            open.push_back(&each->half);
        else if (open.empty() || (each->half.name && each->half.name != open.back()->name))
            return false;
        else
            open.pop_back();
    }
    return true;
}

// Among the edges with one key, an end goes with the latest open beginning: in the file's order if
// that makes sense, and else by time. Those left over stay.
template <typename keyer> void span_collector::pair_edges(keyer key_of, bool parents_first) {
    auto by_key = [&](const edge &a, const edge &b) {
        return std::pair(key_of(a), a.half.order) < std::pair(key_of(b), b.half.order);
    };
    auto by_time = [](const edge &a, const edge &b) { return a.half.begin_ns < b.half.begin_ns; };
    edge *last = now.edges.data() + now.edges.size();
    if (!std::is_sorted(now.edges.data(), last, by_key))
        std::sort(now.edges.data(), last, by_key);
    for (edge *first = now.edges.data(), *end = first; first < last; first = end) {
        while (end < last && key_of(*end) == key_of(*first))
            end++;
        if (!nest_as_written(first, end))
            std::stable_sort(first, end, by_time);
    }
    size_t left = 0;
    for (const edge &each : now.edges) {
        const edge *open = left ? &now.edges[left - 1] : nullptr;
        bool ends_it = each.is_end && open && !open->is_end && key_of(*open) == key_of(each);
        if (ends_it) {
            join_edges(*open, each, parents_first);
            left--;
        } else {
            now.edges[left++] = each;
        }
    }
    now.edges.resize(left);
}

// Writers use one id for spans that overlap, and in many processes. So the likeliest pairs go
// first.
void span_collector::pair_all_edges(bool parents_first) {
    using key = std::tuple<uint64_t, uint64_t, uint32_t>;
    pair_edges([](const edge &e) { return key(e.group, e.pid, e.is_async ? e.half.name : 0); },
               parents_first);
    pair_edges([](const edge &e) { return key(e.group, e.pid, 0); }, parents_first);
    pair_edges([](const edge &e) { return key(e.group, e.is_global ? 0 : e.pid, 0); },
               parents_first);
    for (edge &each : now.edges) {
        now.stray_ends += each.is_end;
        each.half.unfinished = true;
        if (!each.is_end)
            spans.push_back(each.half);
    }
}

// ---- The whole trace ----

// An async span has no thread to end with, so it lasts as long as the trace.
void span_collector::end_open_spans() {
    auto is_open = [](const span &each) { return each.unfinished; };
    if (std::none_of(spans.begin(), spans.end(), is_open))
        return;
    std::vector<int64_t> ends(now.tracks.size(), INT64_MIN);
    for (const span &each : spans)
        ends[each.track] = std::max(ends[each.track], each.end_ns);
    int64_t last_end = *std::max_element(ends.begin(), ends.end());
    uint32_t order = UINT32_MAX;
    for (span &each : spans) {
        if (!each.unfinished)
            continue;
        each.end_ns = now.tracks[each.track].is_async ? last_end : ends[each.track];
        each.order = order--;
    }
}

// Other tools have a category "kernel" too.
void span_collector::mark_own_spans() {
    uint32_t kernel = number_of("kernel"), untimed = number_of("tickslot");
    for (span &each : spans) {
        if (!each.category || !now.tracks[each.track].own_table)
            continue;
        if (each.category == kernel)
            each.kind = KERNEL_SPAN;
        else if (each.category == untimed)
            each.kind = UNTIMED_SPAN;
    }
}

trace span_collector::finish(uint64_t epoch_us) {
    bool is_llvms = epoch_us || now.largest_total.phase;
    for (span_track &track : now.tracks) {
        track.program = now.programs[track.pid];
        track.own_table = is_llvms ? nullptr : track.own_table;
    }
    bool parents_first = writes_parents_first(is_llvms);
    for (size_t i = 0; parents_first && i < spans.size(); i++)
        spans[i].order = ~spans[i].order;
    pair_all_edges(parents_first);
    if (spans.empty() && now.largest_total.phase)
        add_whole(now.largest_total); // granularity dropped even the span around all others
    if (spans.empty())
        throw refusal{BAD_TRACE, "is a trace with no spans: it has no X, B or b events"};
    end_open_spans();
    if (!is_llvms)
        mark_own_spans();
    put_in_order(spans);
    for (const span &each : spans)
        if (!now.tracks[each.track].span_count++)
            now.tracks[each.track].spans = &each;

    trace made{};
    made.tracks = now.tracks.data();
    made.track_count = now.tracks.size();
    made.names = now.names.data();
    made.name_count = now.names.size();
    uint64_t first_us = epoch_us + now.origin.whole;
    made.epoch_ns = epoch_us && first_us < INT64_MAX / 2000 ? first_us * 1000 : 0;
    made.how_complete = now.largest_total.phase ? HAS_ALL_SPANS : NOT_TOLD;
    for (const span_name &name : now.names)
        if (name.event_count < name.total_count)
            made.how_complete = LACKS_SPANS;
    made.other_events = now.other_events;
    made.stray_ends = now.stray_ends;
    made.is_cut_short = now.has_limit_mark;
    return made;
}
