// glslang and the SPIR-V optimiser, with a scope around each stage.
//
// Both are libraries that we cannot edit, so the scopes stand outside them. To time the optimiser's
// passes each is run alone, and must then read the module and rebuild its analyses: the rows add up
// to about three times what the same passes cost as one pipeline.
#include "timers.h"

#include "compile.h"
#include "source.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <spirv-tools/optimizer.hpp>

#include <atomic>
#include <cctype>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <stdexcept>

namespace {

using Module = std::vector<uint32_t>;

const spv_target_env target = SPV_ENV_VULKAN_1_2;
const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);

std::optional<EShLanguage> stage_of(const std::filesystem::path &path) {
    static const std::map<std::string, EShLanguage> stages = {
        {".vert", EShLangVertex},         {".tesc", EShLangTessControl},
        {".tese", EShLangTessEvaluation}, {".geom", EShLangGeometry},
        {".frag", EShLangFragment},       {".comp", EShLangCompute},
        {".task", EShLangTask},           {".mesh", EShLangMesh},
        {".rgen", EShLangRayGen},         {".rint", EShLangIntersect},
        {".rahit", EShLangAnyHit},        {".rchit", EShLangClosestHit},
        {".rmiss", EShLangMiss},          {".rcall", EShLangCallable}};
    std::string lower = path.filename();
    for (char &letter : lower)
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    std::filesystem::path name = lower;
    auto found = stages.find((name.extension() == ".glsl" ? name.stem() : name).extension());
    return found == stages.end() ? std::nullopt : std::optional(found->second);
}

// ---- glslang ----

bool parse(glslang::TShader &shader, const std::string &text, const std::string &path) {
    const char *bytes = text.c_str(), *name = path.c_str();
    shader.setStringsWithLengthsAndNames(&bytes, nullptr, &name, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, shader.getStage(), glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
    // These let in shaders written for OpenGL, with loose uniforms and no layout qualifiers.
    shader.setEnvInputVulkanRulesRelaxed();
    shader.setAutoMapBindings(true);
    shader.setAutoMapLocations(true);
    Includer includer;
    return shader.parse(GetDefaultResources(), 450, false, rules, includer);
}

// glslang builds its built-in functions inside the first parse of each GLSL version. Parsing an
// empty shader first gives that cost a row of its own, also in the threads that wait for it.
void set_up(const std::string &version) {
    struct State {
        std::once_flag once;
        std::atomic<bool> done{false};
    };
    static std::mutex mutex;
    static std::map<std::string, State> versions;
    std::unique_lock lock(mutex);
    State &state = versions[version];
    lock.unlock();
    if (state.done)
        return;

    TIME_SCOPE(SET_UP);
    std::call_once(state.once, [&] {
        glslang::InitializeProcess();
        glslang::TShader empty(EShLangVertex);
        parse(empty, version + "\nvoid main() {}", "");
        state.done = true;
    });
}

Module translate(EShLanguage stage, const std::string &text, const std::string &path) {
    set_up(version_of(text));

    TIME_SCOPE(PARSE);
    glslang::TShader shader(stage);
    if (!parse(shader, text, path))
        throw std::runtime_error(shader.getInfoLog());

    TIME_NEXT(LINK);
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules) || !program.mapIO())
        throw std::runtime_error(program.getInfoLog());

    TIME_NEXT(GENERATE);
    Module module;
    glslang::GlslangToSpv(*program.getIntermediate(stage), module);
    return module;
}

// ---- SPIRV-Tools ----

spvtools::MessageConsumer collect_in(std::string &messages) {
    return [&messages](spv_message_level_t, const char *, const spv_position_t &,
                       const char *text) { messages.append(text).append("\n"); };
}

void validate(const Module &module) {
    TIME_SCOPE(VALIDATE);
    std::string messages;
    spvtools::SpirvTools tools(target);
    tools.SetMessageConsumer(collect_in(messages));
    spvtools::ValidatorOptions options;
    options.SetScalarBlockLayout(true);
    if (!tools.Validate(module.data(), module.size(), options))
        throw std::runtime_error(messages);
}

// `flag` is one of spirv-opt's.
void run_optimiser(Module &module, const std::string &flag) {
    std::string messages;
    spvtools::Optimizer optimiser(target);
    optimiser.SetMessageConsumer(collect_in(messages));
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    if (!optimiser.RegisterPassFromFlag(flag) ||
        !optimiser.Run(module.data(), module.size(), &module, options))
        throw std::runtime_error("spirv-opt " + flag + " failed\n" + messages);
}

struct Pass {
    std::string flag;
    int timer;
};

// What `spirv-opt -O` runs. A pass that comes several times has one timer, as it has one name.
std::vector<Pass> list_passes() {
    spvtools::Optimizer optimiser(target);
    std::vector<Pass> passes;
    for (const char *name : optimiser.RegisterPerformancePasses().GetPassNames())
        passes.push_back({std::string("--") + name, createNewTimer(name)});
    return passes;
}

void optimise(Module &module, bool time_each_pass) {
    TIME_SCOPE(OPTIMISE);
    if (!time_each_pass)
        return run_optimiser(module, "-O");
    static const std::vector<Pass> passes = list_passes();
    for (const Pass &pass : passes) {
        TIME_SCOPE_ID(pass.timer);
        run_optimiser(module, pass.flag);
    }
}

} // namespace

bool is_shader(const std::string &path) {
    return stage_of(path).has_value();
}

Module compile(const std::string &path, bool time_each_pass) {
    std::optional<EShLanguage> stage = stage_of(path);
    if (!stage)
        throw std::runtime_error("its name must tell the stage: .vert, .frag, .comp and so on");
    Module module = translate(*stage, read_source(path), path);
    ADD_COUNTER(WORDS, module.size());
    validate(module);
    optimise(module, time_each_pass);
    return module;
}
