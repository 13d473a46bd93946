// simdjson's On-Demand parser checks a value only when it is asked for it. Every value is asked for
// here, so one that nobody wants cannot hide a tear. simdjson picks the code that scans the text
// for this processor as the program runs, so the build needs no -march.
#include "json.h"

#include <memory>
#include <new>
#include <simdjson.h>

static_assert(JSON_PADDING >= simdjson::SIMDJSON_PADDING, "simdjson reads further past the text");

namespace ondemand = simdjson::ondemand;

// All the values at one depth, in the order of the text. So those of one array or object lie side
// by side, though their number is not known beforehand.
struct json_level {
    std::unique_ptr<json_value[]> values;
    size_t capacity = 0;
    json_value *next = nullptr; // null until the text in hand reaches this depth
};

struct json_parser {
    ondemand::parser on_demand;
    json_value root{};
    json_level levels[JSON_MAX_DEPTH + 1]; // those inside it; the last is never used

    // Of the text in hand.
    size_t most_values = 0;
    bool has_escapes = false; // if not, as in most logs, strings stay where they are in the text
    bool is_out_of_memory = false;
};

namespace {

// Room that is never written to takes no memory.
bool start_level(json_parser &p, json_level &level) {
    if (p.most_values > level.capacity) {
        level.values.reset(new (std::nothrow) json_value[p.most_values]);
        level.capacity = level.values ? p.most_values : 0;
    }
    level.next = level.values.get();
    p.is_out_of_memory = !level.next;
    return !p.is_out_of_memory;
}

// Where the values inside one at this depth go. Null if there is no room, or that is too deep.
inline json_value *open_container(json_parser &p, int depth) {
    if (depth == JSON_MAX_DEPTH)
        return nullptr;
    json_level &level = p.levels[depth];
    return level.next || start_level(p, level) ? level.next : nullptr;
}

inline void close_container(json_parser &p, int depth, json_value *container, json_value *end) {
    container->inside = p.levels[depth].next;
    container->size = static_cast<uint32_t>(end - container->inside);
    if (container->size)
        end[-1].is_last = true;
    p.levels[depth].next = end;
}

// From just after a string's opening quote up to its closing one, which is the last before `end`.
inline std::string_view up_to_last_quote(const char *start, const char *end) {
    do
        end--;
    while (*end != '"');
    return {start, static_cast<size_t>(end - start)};
}

// Each read_ function fills `to`, and is false if it cannot.
bool read_array(json_parser &p, json_value *to, ondemand::value from, int depth);
bool read_object(json_parser &p, json_value *to, ondemand::value from, int depth);

inline bool read_string(const json_parser &p, json_value *to, ondemand::value &from) {
    std::string_view string;
    if (!p.has_escapes) {
        std::string_view token = from.raw_json_token();
        string = up_to_last_quote(token.data() + 1, token.data() + token.size());
        // Only this moves the parser past the string.
        if (from.get_raw_json_string().error())
            return false;
    } else if (from.get_string().get(string)) {
        return false;
    }
    to->kind = JSON_STRING;
    to->string = string.data();
    to->size = static_cast<uint32_t>(string.size());
    return true;
}

// A number that is no int64_t, true, false or null.
bool read_rare_value(json_value *to, ondemand::value from) {
    bool truth;
    if (!from.get_bool().get(truth)) {
        to->kind = truth ? JSON_TRUE : JSON_FALSE;
        return true;
    }
    if (!from.is_null().get(truth) && truth)
        return true;
    if (!from.get_uint64().get(to->large)) {
        to->kind = JSON_LARGE;
        return true;
    }
    to->kind = JSON_REAL;
    bool is_integer = from.raw_json_token().find_first_of(".eE") == std::string_view::npos;
    return !is_integer && !from.get_double().get(to->real);
}

// This runs for every value, so it is inlined: only an array or an object costs a call.
[[gnu::always_inline]] inline bool read_value(json_parser &p, json_value *to, ondemand::value &from,
                                              int depth) {
    *to = json_value{};
    char first = *from.raw_json_token().data();
    if (first == '"')
        return read_string(p, to, from);
    if (first == '[')
        return read_array(p, to, from, depth);
    if (first == '{')
        return read_object(p, to, from, depth);
    if (from.get_int64().get(to->integer))
        return read_rare_value(to, from);
    to->kind = JSON_INTEGER;
    return true;
}

bool read_array(json_parser &p, json_value *to, ondemand::value from, int depth) {
    ondemand::array array;
    json_value *next = open_container(p, depth);
    if (!next || from.get_array().get(array))
        return false;
    for (auto item : array)
        if (item.error() || !read_value(p, next++, item.value_unsafe(), depth + 1))
            return false;
    to->kind = JSON_ARRAY;
    close_container(p, depth, to, next);
    return true;
}

bool read_object(json_parser &p, json_value *to, ondemand::value from, int depth) {
    ondemand::object object;
    json_value *next = open_container(p, depth);
    if (!next || from.get_object().get(object))
        return false;
    for (auto member : object) {
        if (member.error())
            return false;
        ondemand::field &field = member.value_unsafe();
        std::string_view key;
        if (!p.has_escapes)
            key = up_to_last_quote(field.key().raw(), field.value().raw_json_token().data());
        else if (field.unescaped_key().get(key))
            return false;
        if (!read_value(p, next, field.value(), depth + 1))
            return false;
        next->key = key.data();
        next->key_size = static_cast<uint32_t>(key.size());
        next++;
    }
    to->kind = JSON_OBJECT;
    close_container(p, depth, to, next);
    return true;
}

void start_text(json_parser &p, const char *text, size_t size) {
    for (json_level *level = p.levels; level->next; level++)
        level->next = nullptr;
    p.most_values = size / 2 + 1; // a value takes two bytes at least, as in [1,1]
    p.has_escapes = memchr(text, '\\', size) != nullptr;
    p.is_out_of_memory = false;
}

} // namespace

json_parser *new_json_parser(void) {
    return new (std::nothrow) json_parser;
}

void free_json_parser(json_parser *parser) {
    delete parser;
}

json_outcome parse_json(json_parser *parser, const char *text, size_t size,
                        const json_value **root) {
    ondemand::document document;
    simdjson::error_code error =
        parser->on_demand.iterate(text, size, size + JSON_PADDING).get(document);
    if (error == simdjson::MEMALLOC)
        return JSON_OUT_OF_MEMORY;
    ondemand::value whole;
    if (error || document.get_value().get(whole))
        return JSON_INVALID;

    start_text(*parser, text, size);
    if (!read_value(*parser, &parser->root, whole, 0))
        return parser->is_out_of_memory ? JSON_OUT_OF_MEMORY : JSON_INVALID;
    *root = &parser->root;
    bool is_at_the_end = document.current_location().error() == simdjson::OUT_OF_BOUNDS;
    return is_at_the_end ? JSON_PARSED : JSON_INVALID;
}
