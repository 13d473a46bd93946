// simdjson's DOM parser checks the whole text, so a value that nobody asks for cannot hide a tear.
// It also picks the code for this processor as the program runs, so the build needs no -march.
#include "json.h"

#include <new>
#include <simdjson.h>
#include <vector>

static_assert(JSON_PADDING >= simdjson::SIMDJSON_PADDING, "simdjson reads further past the text");

using simdjson::dom::element;
using simdjson::dom::element_type;

struct json_parser {
    simdjson::dom::parser dom;
    std::vector<json_value> values;
};

namespace {

using value_list = std::vector<json_value>;

void add_array(value_list &values, simdjson::dom::array array);
void add_object(value_list &values, simdjson::dom::object object);

// Appends the element and all that is inside it. Inlined, so that only a container costs a call.
[[gnu::always_inline]] inline void add_value(value_list &values, element from,
                                             std::string_view key) {
    json_value &to = values.emplace_back();
    to.key = key.data();
    to.key_size = static_cast<uint32_t>(key.size());
    switch (from.type()) {
    case element_type::INT64:
        to.kind = JSON_INTEGER;
        to.integer = from.get_int64().value_unsafe();
        break;
    case element_type::STRING: {
        std::string_view string = from.get_string().value_unsafe();
        to.kind = JSON_STRING;
        to.string = string.data();
        to.size = static_cast<uint32_t>(string.size());
        break;
    }
    case element_type::UINT64:
    case element_type::DOUBLE:
        to.kind = JSON_REAL;
        to.real = from.get_double().value_unsafe();
        break;
    case element_type::BOOL:
        to.kind = from.get_bool().value_unsafe() ? JSON_TRUE : JSON_FALSE;
        break;
    case element_type::ARRAY:
        to.kind = JSON_ARRAY;
        add_array(values, from.get_array().value_unsafe());
        break;
    case element_type::OBJECT:
        to.kind = JSON_OBJECT;
        add_object(values, from.get_object().value_unsafe());
        break;
    default:
        to.kind = JSON_NULL;
    }
}

// Counts and links the values of the container that was appended last. It keeps indexes, as the
// list moves when it grows.
class siblings {
  public:
    explicit siblings(value_list &list) : values(list), container(list.size() - 1) {}

    // Call this just before each is appended.
    void link_next() {
        size_t next = values.size();
        if (values[container].size++)
            values[previous].to_next = static_cast<uint32_t>(next - previous);
        previous = next;
    }

  private:
    value_list &values;
    size_t container, previous = 0;
};

void add_array(value_list &values, simdjson::dom::array array) {
    siblings items(values);
    for (element item : array) {
        items.link_next();
        add_value(values, item, {});
    }
}

void add_object(value_list &values, simdjson::dom::object object) {
    siblings members(values);
    for (simdjson::dom::key_value_pair member : object) {
        members.link_next();
        add_value(values, member.value, member.key);
    }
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
    try {
        parser->values.clear();
        add_value(parser->values, top, {});
    } catch (const std::bad_alloc &) {
        return JSON_OUT_OF_MEMORY;
    }
    *root = parser->values.data();
    return JSON_PARSED;
}
