// parse LOG: has simdjson parse each line, and does nothing with it. No reader built on that parser
// can take less time.
#include <cstdio>
#include <cstdlib>
#include <simdjson.h>

int main(int argc, char **argv) {
    std::FILE *log = argc == 2 ? std::fopen(argv[1], "r") : nullptr;
    if (!log)
        return 2;
    simdjson::dom::parser parser;
    char *line = nullptr;
    size_t capacity = 0;
    bool good = true;
    for (ssize_t size; good && (size = getline(&line, &capacity, log)) > 0;) {
        bool copy_to_pad = capacity - static_cast<size_t>(size) < simdjson::SIMDJSON_PADDING;
        good = !parser.parse(line, static_cast<size_t>(size), copy_to_pad).error();
    }
    std::free(line);
    std::fclose(log);
    return good ? 0 : 1;
}
