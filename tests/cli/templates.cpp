// Functions whose names the front end and the demangler spell differently. It is only compiled.
#ifdef WITH_LIBRARY
#include <algorithm>
#include <map>
#include <string>
#include <vector>

size_t count_words(std::vector<std::string> words) {
    std::sort(words.begin(), words.end(), [](const auto &a, const auto &b) { return a > b; });
    std::map<std::string, std::vector<int>> places;
    for (const std::string &word : words)
        places[word].push_back(1);
    return places.size();
}
#endif

namespace lib {
inline namespace v2 {

template <class T> struct heap {};

template <class T, class Heap = heap<T>> struct list {
    T *items = nullptr;
    T &operator[](unsigned long long i) const { return items[i]; }
    bool operator<(const list &other) const { return items < other.items; }
    explicit operator bool() const { return items != nullptr; }
    template <class... Parts> void put(Parts...) { items = nullptr; }
};

enum class side { left, right };

template <side Side, bool Flag, int Offset> int pick(int x) {
    return x + Offset;
}

template <auto Value> long value() {
    return Value;
}

template <class Function> int call(Function function) {
    return function(1);
}

template <class T> T same(T x) {
    return x;
}

} // namespace v2
} // namespace lib

struct shape {
    int corners;
};

namespace {
int hidden(int x) {
    return x * 3;
}
} // namespace

long use(lib::list<shape> &shapes, const char *text) {
    struct local {
        int two = 2;
        int get() const { return two; }
    };
    lib::list<const char *> texts, others;
    texts.put();
    texts.put(1);
    texts.put(1, 'c');
    long sum = shapes[0].corners + bool(texts) + (texts < others) + hidden(2);
    sum += lib::pick<lib::side::right, true, -3>(2) + lib::value<'a'>() + lib::value<7UL>();
    sum += lib::call([](int y) { return y; }) + lib::same(local()).get();
    return sum + lib::same(shape()).corners + (lib::same(1ULL) > 0) + *lib::same(text);
}
