// Reads shaders and the files that they include.
#include "timers.h"

#include "source.h"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <system_error>

std::string read_source(const std::string &path) {
    TIME_SCOPE(READ);
    std::unique_ptr<FILE, int (*)(FILE *)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    std::string text;
    for (int byte, last = 0; file && (byte = getc_unlocked(file.get())) != EOF; last = byte)
        if (byte != '\n' || last != '\r')
            text += byte == '\r' ? '\n' : static_cast<char>(byte);
    if (!file || std::ferror(file.get()))
        throw std::runtime_error(std::generic_category().message(errno));
    if (text.find('\0') != std::string::npos)
        throw std::runtime_error("the file is UTF-16 or not text; save it as UTF-8");
    if (text.compare(0, 3, "\xEF\xBB\xBF") == 0)
        text.erase(0, 3);
    ADD_COUNTER(BYTES, text.size());
    return text;
}

std::string version_of(const std::string &text) {
    for (size_t at = text.find('#'); at != std::string::npos; at = text.find('#', at + 1)) {
        char number[4], profile[16] = "";
        if (std::sscanf(text.substr(at, 80).c_str(), "# version %3[0-9]%*[ \t]%15[a-z]", number,
                        profile) > 0)
            return std::string("#version ") + number + " " + (*profile ? profile : "core");
    }
    return "";
}

// glslang reports a result with no name as an error, and takes its text as the cause.
Includer::IncludeResult *Includer::includeLocal(const char *name, const char *includer,
                                                size_t depth) {
    std::string path = std::filesystem::path(includer).parent_path() / name;
    try {
        if (depth > 100)
            throw std::runtime_error("includes nest too deep");
        texts.push_back(read_source(path));
    } catch (const std::runtime_error &error) {
        texts.emplace_back(error.what());
        path.clear();
    }
    return new IncludeResult(path, texts.back().data(), texts.back().size(), nullptr);
}
