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

// Each copy_ function fills `to`, puts all that is inside the value after it, and returns the next
// free place.
json_value *copy_array(json_value *to, simdjson::dom::array array);
json_value *copy_object(json_value *to, simdjson::dom::object object);

// Inlined, so that only an array or an object costs a call.
[[gnu::always_inline]] inline json_value *copy_value(json_value *to, element from) {
    *to = json_value{};
    switch (from.type()) {
    case element_type::ARRAY:
        return copy_array(to, from.get_array().value_unsafe());
    case element_type::OBJECT:
        return copy_object(to, from.get_object().value_unsafe());
    case element_type::INT64:
        to->kind = JSON_INTEGER;
        to->integer = from.get_int64().value_unsafe();
        break;
    case element_type::UINT64:
    case element_type::DOUBLE:
        to->kind = JSON_REAL;
        to->real = from.get_double().value_unsafe();
        break;
    case element_type::STRING:
        to->kind = JSON_STRING;
        to->string = from.get_c_str().value_unsafe();
        to->size = static_cast<uint32_t>(from.get_string_length().value_unsafe());
        break;
    case element_type::BOOL:
        to->kind = from.get_bool().value_unsafe() ? JSON_TRUE : JSON_FALSE;
        break;
    default:
        to->kind = JSON_NULL;
    }
    return to + 1;
}

json_value *copy_array(json_value *to, simdjson::dom::array array) {
    json_value *next = to + 1, *last = to;
    for (element item : array) {
        last = next;
        next = copy_value(last, item);
        last->to_next = static_cast<uint32_t>(next - last);
    }
    last->to_next = 0;
    to->kind = JSON_ARRAY;
    to->size = static_cast<uint32_t>(next - to - 1);
    return next;
}

json_value *copy_object(json_value *to, simdjson::dom::object object) {
    json_value *next = to + 1, *last = to;
    for (simdjson::dom::key_value_pair member : object) {
        last = next;
        next = copy_value(last, member.value);
        last->to_next = static_cast<uint32_t>(next - last);
        last->key = member.key.data();
        last->key_size = static_cast<uint32_t>(member.key.size());
    }
    last->to_next = 0;
    to->kind = JSON_OBJECT;
    to->size = static_cast<uint32_t>(next - to - 1);
    return next;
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
    copy_value(parser->values.get(), top);
    *root = parser->values.get();
    return JSON_PARSED;
}
