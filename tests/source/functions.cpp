// Functions of every shape. Each says which row TIME_FUNCTION should give it; a wrong one is
// printed.
#include "timers.h"

#include <cstdio>
#include <cstring>
#include <functional>
#include <string>
#include <vector>

static int checked;

static void check_row(const char *wanted, const char *signature) {
    const tks_profile *profile;
    getCompileTimeProfile(&profile, true);
    bool found = false;
    for (size_t i = 0; i < profile->entry_count; i++)
        found |= profile->entries[i].calls && !std::strcmp(profile->entries[i].label, wanted);
    if (!found)
        std::printf("no row %s for %s\n", wanted, signature);
    tks_free_profile(profile);
    checked++;
}

#define ROW(name)                                                                                  \
    TIME_FUNCTION();                                                                               \
    check_row(name, __PRETTY_FUNCTION__)

// clang-format off
template <class T> struct Box {};
namespace opt { namespace {
struct Pass {
    Pass() { ROW("opt::Pass::Pass"); }
    virtual ~Pass() { ROW("opt::Pass::~Pass"); }
    virtual const char *run(int) const & { ROW("opt::Pass::run"); return ""; }
    static std::vector<std::vector<int>> run(const std::string &, void (*)(int)) { ROW("opt::Pass::run"); return {}; }
    void operator()(int) { ROW("opt::Pass::operator()"); }
    void operator[](int) { ROW("opt::Pass::operator[]"); }
    void operator<(int) { ROW("opt::Pass::operator<"); }
    void operator>>=(int) { ROW("opt::Pass::operator>>="); }
    template <class T> void operator<<(T) { ROW("opt::Pass::operator<<"); }
    Pass *operator->() { ROW("opt::Pass::operator->"); return this; }
    operator const char *() const { ROW("opt::Pass::operator const char*"); return ""; }
    operator Box<void(int)>() { ROW("opt::Pass::operator Box"); return {}; }
    static void *operator new[](size_t);
    static void operator delete[](void *) { ROW("opt::Pass::operator delete[]"); }
    void operators() { ROW("opt::Pass::operators"); }
    void lambdas() const {
        [](int) mutable {
            ROW("opt::Pass::lambdas::lambda");
            [] { ROW("opt::Pass::lambdas::lambda::lambda"); }();
        }(1);
        [](auto) { ROW("opt::Pass::lambdas::lambda"); }(1);
        struct Local { void visit() { ROW("opt::Pass::lambdas::Local::visit"); } };
        Local().visit();
    }
};
} }

template <class T, int N> struct Manager {
    Manager() { ROW("Manager::Manager"); }
    ~Manager() { ROW("Manager::~Manager"); }
    template <class U> std::function<void(U)> run(U) { ROW("Manager::run"); return {}; }
};
template <int N> typename std::enable_if<N < 3, int>::type small() { ROW("small"); return N; }
template <int N> typename std::enable_if<(N > 3) && N <= 1 << 2>::type large() { ROW("large"); }
template <class T> auto add(T a) -> decltype(a + a) { ROW("add"); return a; }
template <class T> void special(T) {}
template <> void special<int>(int) { ROW("special"); }
static void (*handler(int))(char) { ROW("handler"); return nullptr; }
static int (&array())[2] { ROW("array"); static int two[2]; return two; }
static int opt::Pass::*member() { ROW("member"); return nullptr; }
static auto local() { struct Made {}; return Made(); }
static decltype(local()) returns_local() { ROW("returns_local"); return local(); }
static void größe() noexcept { ROW("größe"); }
static struct { void run() { ROW("run"); } } unnamed;
extern "C" void plain() { ROW("plain"); }
// clang-format on

static void call_members() {
    opt::Pass pass;
    pass.run(1);
    pass.run("", nullptr);
    pass(1);
    pass[1];
    pass < 1;
    pass >>= 1;
    pass << 1;
    pass->operators();
    pass.operator const char *();
    pass.operator Box<void(int)>();
    opt::Pass::operator delete[](nullptr);
    pass.lambdas();
}

int main() {
    ROW("main");
    call_members();
    Manager<std::vector<void (*)(int)>, 2>().run([] {});
    small<1>();
    large<4>();
    add(1);
    special(1);
    handler(1);
    array();
    member();
    returns_local();
    größe();
    unnamed.run();
    plain();
    std::printf("%d rows\n", checked);
}
