// parse FILE...: has simdjson load and parse each file, and does nothing with it.
#include <simdjson.h>

int main(int argc, char **argv) {
    simdjson::dom::parser parser;
    for (int i = 1; i < argc; i++)
        if (parser.load(argv[i]).error())
            return 1;
    return 0;
}
