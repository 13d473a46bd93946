// Times a real shader compiler. Each shader is a kernel, named by its path.
//
// The shaders are dealt out to forked processes, and each process's threads take its share from a
// queue. tickslot needs to be told of neither.
#include "timers.h"

#include "compile.h"

#include <getopt.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <stdexcept>
#include <thread>

namespace {

const char usage[] =
    "usage: glsl [OPTION]... FILE-OR-FOLDER...\n"
    "Compiles GLSL shaders to optimised SPIR-V, and prints a table for each to stderr.\n"
    "\n"
    "  -t, --threads=N    threads in each process\n"
    "  -p, --processes=N  processes\n"
    "      --pipeline     run the optimiser's passes together: its true cost, in one row\n"
    "  -q, --quiet        print only errors; TICKSLOT_LOG and the like still work\n";

struct Options {
    size_t threads = 1, processes = 1;
    bool time_each_pass = true, quiet = false;
    std::vector<std::string> shaders;
};

bool compile_and_report(const std::string &path, const Options &options) {
    TIME_KERNEL(path.c_str());
    size_t words = 0;
    try {
        words = compile(path, options.time_each_pass).size();
    } catch (const std::runtime_error &error) {
        std::string message = error.what();
        message.erase(message.find_last_not_of('\n') + 1);
        std::fprintf(stderr, "%s does not compile:\n%s\n", path.c_str(), message.c_str());
    }
    if (!options.quiet)
        dumpAllTimers(path.c_str(), true);
    if (!options.quiet && words) {
        std::printf("%s: compiled to %zu words\n", path.c_str(), words);
        std::fflush(stdout);
    }
    return words != 0;
}

// ---- Threads and processes ----

bool run_threads(const Options &options, size_t process) {
    std::atomic<size_t> next{process};
    std::atomic<bool> ok{true};
    auto work = [&] {
        for (size_t i; (i = next.fetch_add(options.processes)) < options.shaders.size();)
            if (!compile_and_report(options.shaders[i], options))
                ok = false;
    };
    std::vector<std::thread> others(options.threads - 1);
    for (std::thread &thread : others)
        thread = std::thread(work);
    work();
    for (std::thread &thread : others)
        thread.join();
    return ok;
}

bool run_processes(const Options &options) {
    bool ok = true;
    for (size_t process = 1; process < options.processes; process++) {
        pid_t child = fork();
        if (child == 0)
            std::exit(!run_threads(options, process));
        if (child < 0) {
            std::perror("glsl: fork");
            ok = false;
        }
    }
    ok &= run_threads(options, 0);
    for (int status; wait(&status) > 0;) {
        if (WIFSIGNALED(status))
            std::fprintf(stderr, "glsl: a worker died: %s\n", strsignal(WTERMSIG(status)));
        ok &= status == 0;
    }
    return ok;
}

// ---- The command line ----

size_t read_count(const std::string &what, const char *text) {
    char *end;
    long count = std::strtol(text, &end, 10);
    if (*end || count < 1 || count > 256)
        throw std::runtime_error(what + " must be from 1 to 256, not '" + text + "'");
    return static_cast<size_t>(count);
}

std::vector<std::string> find_shaders(const std::string &path) {
    namespace fs = std::filesystem;
    if (!fs::exists(path))
        throw std::runtime_error(path + ": no such file or folder");
    if (!fs::is_directory(path))
        return {path};
    std::vector<std::string> found;
    for (const fs::directory_entry &entry : fs::recursive_directory_iterator(path))
        // Hidden files are editors' and archivers' leftovers, such as macOS's ._blur.frag.
        if (!entry.is_directory() && is_shader(entry.path()) &&
            entry.path().filename().string()[0] != '.')
            found.push_back(entry.path());
    if (found.empty())
        throw std::runtime_error(path + " holds no shader: no .vert, .frag, .comp and so on");
    std::sort(found.begin(), found.end());
    return found;
}

Options read_options(int argc, char **argv) {
    static const option known[] = {{"threads", required_argument, nullptr, 't'},
                                   {"processes", required_argument, nullptr, 'p'},
                                   {"pipeline", no_argument, nullptr, 'w'},
                                   {"quiet", no_argument, nullptr, 'q'},
                                   {"help", no_argument, nullptr, 'h'},
                                   {}};
    Options options;
    for (int letter; (letter = getopt_long(argc, argv, "t:p:qh", known, nullptr)) != -1;) {
        // clang-format off
        switch (letter) {
        case 't': options.threads = read_count("threads", optarg); break;
        case 'p': options.processes = read_count("processes", optarg); break;
        case 'w': options.time_each_pass = false; break;
        case 'q': options.quiet = true; break;
        case 'h': std::fputs(usage, stdout); std::exit(0);
        default:  throw std::runtime_error("see glsl --help");
        }
        // clang-format on
    }
    if (optind == argc)
        throw std::runtime_error("name a shader or a folder; see glsl --help");
    for (int i = optind; i < argc; i++)
        for (std::string &shader : find_shaders(argv[i]))
            options.shaders.push_back(std::move(shader));
    return options;
}

} // namespace

int main(int argc, char **argv) {
    try {
        Options options = read_options(argc, argv);
        bool ok = run_processes(options);
        if (options.time_each_pass && !options.quiet && getTotalTimers())
            std::fputs(
                "Each optimiser pass ran alone, and read the module again: their rows add up "
                "to\nabout three times the optimiser's true cost, which --pipeline shows.\n",
                stderr);
        if (!ok)
            std::fputs("glsl: not every shader compiled; the errors are above\n", stderr);
        return !ok;
    } catch (const std::exception &error) {
        std::fprintf(stderr, "glsl: %s\n", error.what());
        return 2;
    }
}
