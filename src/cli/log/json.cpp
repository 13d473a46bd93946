// simdjson's DOM parser checks the whole text, so a value that nobody asks for cannot hide a tear.
// It also picks the code for this processor as the program runs, so the build needs no -march.
#include "json.h"

#include <memory>
#include <new>
#include <simdjson.h>

static_assert(JSON_PADDING >= simdjson::SIMDJSON_PADDING, "simdjson reads further past the text");

using simdjson::dom::element;
using simdjson::dom::element_type;

struct json_parser {
    simdjson::dom::parser dom;
    std::unique_ptr<json_value[]> values;
    size_t capacity = 0;
};

namespace {

// Each copy_ function fills `to`, and takes what it needs for the values inside from `room`. It
// returns the room that is left.
json_value *copy_array(json_value *to, simdjson::dom::array array, json_value *room);
json_value *copy_object(json_value *to, simdjson::dom::object object, json_value *room);

// This runs for every value, so it is inlined, and asks about the commonest kinds first. A switch
// is slower: its jump is hard to predict.
[[gnu::always_inline]] inline json_value *copy_value(json_value *to, element from,
                                                     json_value *room) {
    *to = json_value{};
    element_type type = from.type();
    if (type == element_type::INT64) {
        to->kind = JSON_INTEGER;
        to->integer = from.get_int64().value_unsafe();
    } else if (from.is_string()) {
        to->kind = JSON_STRING;
        to->string = from.get_c_str().value_unsafe();
        to->size = static_cast<uint32_t>(from.get_string_length().value_unsafe());
    } else if (from.is_array()) {
        return copy_array(to, from.get_array().value_unsafe(), room);
    } else if (from.is_object()) {
        return copy_object(to, from.get_object().value_unsafe(), room);
    } else if (type == element_type::UINT64) {
        to->kind = JSON_LARGE;
        to->large = from.get_uint64().value_unsafe();
    } else if (from.is_number()) {
        to->kind = JSON_REAL;
        to->real = from.get_double().value_unsafe();
    } else if (from.is_bool()) {
        to->kind = from.get_bool().value_unsafe() ? JSON_TRUE : JSON_FALSE;
    }
    return room;
}

// simdjson's own count stops at 2^24 - 1.
template <typename container> size_t count_of(container values) {
    size_t count = values.size();
    if (count < 0xFFFFFF)
        return count;
    count = 0;
    for (auto each = values.begin(); each != values.end(); ++each)
        count++;
    return count;
}

json_value *make_container(json_value *to, json_kind kind, size_t count, json_value *room) {
    to->kind = kind;
    to->size = static_cast<uint32_t>(count);
    to->inside = room;
    return room + count;
}

json_value *copy_array(json_value *to, simdjson::dom::array array, json_value *room) {
    json_value *next = room;
    room = make_container(to, JSON_ARRAY, count_of(array), room);
    for (element item : array)
        room = copy_value(next++, item, room);
    if (to->size)
        next[-1].is_last = true;
    return room;
}

json_value *copy_object(json_value *to, simdjson::dom::object object, json_value *room) {
    json_value *next = room;
    room = make_container(to, JSON_OBJECT, count_of(object), room);
    for (simdjson::dom::key_value_pair member : object) {
        room = copy_value(next, member.value, room);
        next->key = member.key.data();
        next->key_size = static_cast<uint32_t>(member.key.size());
        next++;
    }
    if (to->size)
        next[-1].is_last = true;
    return room;
}

// Every value but the first takes two bytes of text at least, as in [1,1]. Room that is never
// written to takes no memory.
bool make_room(json_parser *parser, size_t text_size) {
    size_t needed = text_size / 2 + 1;
    if (needed > parser->capacity) {
        parser->values.reset(new (std::nothrow) json_value[needed]);
        parser->capacity = parser->values ? needed : 0;
    }
    return needed <= parser->capacity;
}

} // namespace

json_parser *new_json_parser(void) {
    auto *parser = new (std::nothrow) json_parser;
    if (parser && parser->dom.allocate(0, JSON_MAX_DEPTH)) {
        delete parser;
        return nullptr;
    }
    return parser;
}

void free_json_parser(json_parser *parser) {
    delete parser;
}

json_outcome parse_json(json_parser *parser, const char *text, size_t size,
                        const json_value **root) {
    constexpr bool copy_to_pad = false;
    element top;
    simdjson::error_code error = parser->dom.parse(text, size, copy_to_pad).get(top);
    if (error)
        return error == simdjson::MEMALLOC ? JSON_OUT_OF_MEMORY : JSON_INVALID;
    if (!make_room(parser, size))
        return JSON_OUT_OF_MEMORY;
    json_value *values = parser->values.get();
    copy_value(values, top, values + 1);
    *root = values;
    return JSON_PARSED;
}
