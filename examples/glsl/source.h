// A shader's text, as glslang wants it.
#ifndef SOURCE_H
#define SOURCE_H

#include <glslang/Public/ShaderLang.h>

#include <list>
#include <string>

// Without a byte order mark, and with LF line ends. Throws std::runtime_error with the cause.
std::string read_source(const std::string &path);

// The #version line in a standard spelling, or "" if there is none.
std::string version_of(const std::string &text);

// Finds an #include "file" beside the file that names it.
class Includer : public glslang::TShader::Includer {
  public:
    IncludeResult *includeLocal(const char *name, const char *includer, size_t depth) override;
    void releaseInclude(IncludeResult *result) override { delete result; }

  private:
    std::list<std::string> texts; // glslang keeps pointers into them
};

#endif
