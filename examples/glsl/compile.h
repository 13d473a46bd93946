// One shader from GLSL to optimised SPIR-V, for Vulkan 1.2. Any thread may call these.
#ifndef COMPILE_H
#define COMPILE_H

#include <cstdint>
#include <string>
#include <vector>

// Whether the name tells a stage, as blur.frag and blur.frag.glsl do.
bool is_shader(const std::string &path);

// Throws std::runtime_error with the compiler's messages.
std::vector<uint32_t> compile(const std::string &path, bool time_each_pass);

#endif
