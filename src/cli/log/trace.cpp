// Reads what each event of a trace says.
//
// The file is parsed a part at a time, so that the parser's memory stays in the cache. A part is
// cut between two objects, and gets the brackets that make it a trace by itself. If it then parses,
// the cut was between two events. If not, more is read.
#include "mend.h"
#include "spans.h"

#include <cerrno>
#include <cmath>
#include <cstdio>
#include <deque>
#include <simdjson.h>
#include <sys/stat.h>

using simdjson::dom::element;
using simdjson::dom::object;
using std::string_view;

struct trace_reader {
    simdjson::dom::parser parser;
    std::vector<char> buffer;
    size_t size = 0; // of the text in it
    span_collector spans;
    std::vector<span_identity> identities;
    std::deque<std::vector<const char *>> tag_lists;
    uint64_t epoch_us = 0;
    bool has_details = false, is_known_trace = false;
    std::string problem;
};

namespace {

constexpr size_t HEAD_BYTES = 1 << 16, PART_BYTES = 1 << 17;
constexpr string_view blanks = " \t\r\n";
constexpr size_t MAX_BYTES = simdjson::SIMDJSON_MAXSIZE_BYTES - HEAD_BYTES;

inline bool starts_with(string_view text, string_view start) {
    return text.substr(0, start.size()) == start;
}

bool contains(string_view text, string_view part) {
    return text.find(part) != string_view::npos;
}

// ---- One event ----

// Leaves `to` alone if the value is of another type.
template <typename type> inline void take(element value, type &to) {
    if (value.is<type>())
        to = value.get<type>().value_unsafe();
}

template <typename type> void take_member(object from, string_view key, type &to) {
    for (auto [name, value] : from)
        if (name == key)
            return take(value, to);
}

uint64_t hash_of(element value) {
    return std::hash<std::string>()(simdjson::minify(value));
}

// Some tools name their threads where others number them.
inline uint64_t id_of(element value) {
    uint64_t number;
    return value.get(number) ? hash_of(value) >> 32 : number;
}

// Some tools write a number as a string.
microseconds rare_time_of(element value) {
    double real = NAN;
    take(value, real);
    if (const char *text; !value.get(text) && *text) {
        char *end;
        real = std::strtod(text, &end);
        real = *end ? NAN : real;
    }
    uint64_t large;
    if (!value.get(large))
        return {microseconds::VALID, large, 0};
    if (!(std::fabs(real) < 0x1p63))
        return {microseconds::INVALID, 0, 0};
    double whole = std::floor(real);
    return {microseconds::VALID, static_cast<uint64_t>(static_cast<int64_t>(whole)),
            static_cast<uint32_t>(std::lround((real - whole) * 1000))};
}

inline microseconds time_of(element value) {
    int64_t whole;
    if (value.get(whole))
        return rare_time_of(value);
    return {microseconds::VALID, static_cast<uint64_t>(whole), 0};
}

// `id2` is {"local": id} or {"global": id}. A plain `id` is global.
void read_async_id(object event, trace_event &e) {
    for (auto [key, value] : event) {
        object scoped;
        if (key == "id" || key == "scope") {
            e.id += (key == "id" ? 1 : 3) * (value.is_uint64() ? id_of(value) : hash_of(value));
        } else if (key == "id2" && !value.get(scoped) && scoped.size()) {
            auto [scope, id] = *scoped.begin();
            e.id += id.is_uint64() ? id_of(id) : hash_of(id);
            e.id_is_local = scope == "local";
        }
    }
}

// The argument that says what a span works on is `detail` in LLVM's traces. These are those of
// TypeScript, CMake, Bazel, Node.js and Chrome, the best first.
constexpr string_view subject_keys[] = {
    "path",   "fileName", "containingFileName", "jsFilePath", "functionArgs",
    "target", "file",     "filename",           "url",        "src_func"};

void read_subject(trace_reader &reader, object args, trace_event &e) {
    const string_view *best = std::end(subject_keys);
    for (auto [key, value] : args) {
        string_view text;
        if (value.get(text) || text.empty())
            continue;
        if (key == "detail") {
            reader.has_details = true;
            e.subject = text;
            return;
        }
        const string_view *found = std::find(std::begin(subject_keys), best, key);
        e.subject = found == best ? e.subject : text;
        best = found;
    }
}

uint32_t read_identity(trace_reader &reader, object args) {
    const char *key = nullptr;
    take_member(args, "key", key);
    object tags;
    bool has_tags = !args["tags"].get(tags);
    if (!key && !has_tags)
        return 0;
    std::vector<const char *> &texts = reader.tag_lists.emplace_back();
    if (has_tags)
        for (auto [name, value] : tags)
            if (value.is_string())
                texts.insert(texts.end(), {reader.spans.keep(name),
                                           reader.spans.keep(value.get_string().value_unsafe())});
    reader.identities.push_back(
        {key ? reader.spans.keep(key) : nullptr, texts.data(), texts.size() / 2});
    return static_cast<uint32_t>(reader.identities.size() - 1);
}

void read_arguments(trace_reader &reader, object args, trace_event &e) {
    if (e.phase == 'M')
        return take_member(args, "name", e.subject);
    read_subject(reader, args, e);
    if (starts_with(e.name, "Total "))
        take_member(args, "count", e.count);
    if (e.category == "kernel")
        e.identity = read_identity(reader, args);
}

trace_event event_of(trace_reader &reader, object event) {
    trace_event e;
    string_view phase;
    object args;
    bool has_args = false, has_id = false;
    for (auto [key, value] : event) {
        if (key == "pid")
            e.pid = id_of(value);
        else if (key == "tid")
            e.tid = id_of(value);
        else if (key == "ph")
            take(value, phase);
        else if (key == "ts")
            e.ts = time_of(value);
        else if (key == "dur")
            e.dur = time_of(value);
        else if (key == "name")
            take(value, e.name);
        else if (key == "args")
            has_args = !value.get(args);
        else if (key == "cat")
            take(value, e.category);
        else
            has_id |= key == "id" || key == "id2";
    }
    e.phase = phase.empty() ? '\0' : phase[0];
    if (has_id)
        read_async_id(event, e);
    if (has_args)
        read_arguments(reader, args, e);
    return e;
}

// ---- The file ----

bool begins_as_a_trace(string_view text) {
    string_view head = text.substr(0, HEAD_BYTES);
    return contains(head, "\"traceEvents\"") ||
           (contains(head, "\"ph\"") && (contains(head, "\"pid\"") || contains(head, "\"ts\"")));
}

[[noreturn]] void refuse_unreadable() {
    throw refusal{BAD_TRACE, std::string("cannot be read: ") + std::strerror(errno)};
}

[[noreturn]] void refuse_too_large() {
    throw refusal{BAD_TRACE, "is too large: a trace must be under 4 GiB"};
}

// Leaves room after the text, for closing brackets and the parser's padding.
void fill(trace_reader &reader, std::FILE *file, size_t wanted) {
    if (wanted > MAX_BYTES)
        refuse_too_large();
    reader.buffer.resize(std::max(reader.buffer.size(), wanted + 2 * simdjson::SIMDJSON_PADDING));
    reader.size += std::fread(reader.buffer.data() + reader.size, 1, wanted - reader.size, file);
    if (std::ferror(file))
        refuse_unreadable();
}

string_view trimmed(string_view text) {
    constexpr string_view byte_order_mark = "\xEF\xBB\xBF";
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

refusal why_not_json(string_view text, simdjson::error_code error, bool is_trace) {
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
    if (!is_trace)
        return {NOT_A_TRACE, "is not JSON, so it is not a Chrome trace"};
    if (error == simdjson::UTF8_ERROR)
        return {BAD_TRACE, "is a trace that is not in UTF-8"};
    return {BAD_TRACE, "is a torn trace: its JSON is cut short or damaged, as when the compiler is "
                       "killed or still runs. Compile that file again"};
}

// Python and JavaScript write a few things that simdjson refuses.
simdjson::error_code parse_mended(trace_reader &reader, string_view text, element &root) {
    if (!simdjson::validate_utf8(text))
        return simdjson::UTF8_ERROR;
    auto start = reader.buffer.begin() + (text.data() - reader.buffer.data());
    auto end = start + static_cast<ptrdiff_t>(text.size());
    std::replace(start, end, '\n', ' ');
    *end = '\0';
    std::unique_ptr<char, void (*)(void *)> mended(mended_json(text.data(), text.size()),
                                                   std::free);
    if (!mended)
        return simdjson::TAPE_ERROR;
    return reader.parser.parse(mended.get(), std::strlen(mended.get())).get(root);
}

simdjson::error_code parse(trace_reader &reader, string_view text, element &root) {
    constexpr bool copy_to_pad = false;
    auto error = reader.parser.parse(text.data(), text.size(), copy_to_pad).get(root);
    if (error && error != simdjson::MEMALLOC)
        error = parse_mended(reader, text, root);
    return error;
}

void take_events(trace_reader &reader, element root) {
    simdjson::dom::array events;
    bool is_bare_array = reader.is_known_trace && !root.get(events);
    if (!is_bare_array && root["traceEvents"].get(events))
        throw refusal{NOT_A_TRACE, "is JSON, but not a Chrome trace: it has no traceEvents"};
    for (element each : events) {
        object event;
        if (each.get(event))
            reader.spans.refuse("is not an object");
        reader.spans.add(event_of(reader, event));
    }
    if (!is_bare_array)
        take_member(root.get_object().value_unsafe(), "beginningOfTime", reader.epoch_us);
}

// The comma of the last "},{" in a trimmed text, or npos.
size_t last_cut_in(string_view text) {
    for (size_t brace = text.size(); brace-- > 2;) {
        if (text[brace] != '{')
            continue;
        size_t comma = text.find_last_not_of(blanks, brace - 1);
        if (comma && comma != string_view::npos && text[comma] == ',' &&
            text[text.find_last_not_of(blanks, comma - 1)] == '}')
            return comma;
    }
    return string_view::npos;
}

// An object may have other lists of objects, before its events or after them.
bool ends_with_events(element root) {
    string_view last_key = "traceEvents";
    if (object members; !root.get(members))
        for (auto member : members)
            last_key = member.key;
    return last_key == "traceEvents";
}

// False if it needs more of the file. Otherwise the buffer then begins a trace of the rest.
bool take_part(trace_reader &reader) {
    string_view text = trimmed({reader.buffer.data(), reader.size});
    size_t cut = last_cut_in(text);
    if (cut == string_view::npos || !reader.is_known_trace)
        return false;
    bool is_bare_array = text[0] == '[';
    string_view opening = is_bare_array ? "[" : "{\"traceEvents\":[",
                closing = is_bare_array ? "]" : "]}";
    char *comma = reader.buffer.data() + (text.data() - reader.buffer.data()) + cut;
    std::string rest(comma, reader.buffer.data() + reader.size);
    closing.copy(comma, closing.size());
    element root;
    bool is_trace =
        !parse(reader, {text.data(), cut + closing.size()}, root) && ends_with_events(root);
    if (!is_trace) {
        rest.copy(comma, rest.size());
        return false;
    }
    take_events(reader, root);
    rest.replace(0, 1, opening);
    reader.size = rest.copy(reader.buffer.data(), rest.size());
    return true;
}

void take_last_part(trace_reader &reader) {
    string_view text =
        with_array_closed(trimmed({reader.buffer.data(), reader.size}), reader.buffer);
    element root;
    if (auto error = parse(reader, text, root))
        throw why_not_json(text, error, reader.is_known_trace);
    take_events(reader, root);
}

trace read_events(trace_reader &reader, const char *path) {
    constexpr size_t bytes_an_event = 64;
    std::unique_ptr<std::FILE, int (*)(std::FILE *)> file(std::fopen(path, "rb"), std::fclose);
    struct stat status;
    if (!file || fstat(fileno(file.get()), &status) != 0)
        refuse_unreadable();
    if (static_cast<uint64_t>(status.st_size) > MAX_BYTES)
        refuse_too_large();
    reader.identities.assign(1, {});
    reader.tag_lists.clear();
    reader.size = reader.epoch_us = 0;
    reader.has_details = false;
    reader.spans.begin(static_cast<size_t>(status.st_size) / bytes_an_event);

    fill(reader, file.get(), PART_BYTES);
    reader.is_known_trace = begins_as_a_trace({reader.buffer.data(), reader.size});
    while (!std::feof(file.get())) {
        size_t more = take_part(reader) ? PART_BYTES : reader.size;
        fill(reader, file.get(), reader.size + more);
    }
    take_last_part(reader);
    trace found = reader.spans.finish(reader.epoch_us);
    found.identities = reader.identities.data();
    found.has_details = reader.has_details;
    return found;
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
