/* Times the optimiser of an unchanged clang, opt or lld: clang -fpass-plugin=clang-plugin.so.
 * The module is a kernel, and <tickslot/llvm.h> makes one inside it for each function. */
#define TKS_LIST "timers.def"
#define TKS_DEFINE_TABLE
#include <tickslot/table.h>

#include <tickslot/llvm.h>

#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#if LLVM_VERSION_MAJOR < 22
#include <llvm/Passes/PassPlugin.h>
#else
#include <llvm/Plugins/PassPlugin.h>
#endif

namespace {

/* It lasts as long as the callbacks, so it ends before code generation begins. */
struct ModuleKernel {
    ModuleKernel() {
        is_open = true;
        beginKernel("module");
    }
    ~ModuleKernel() {
        endKernel();
        is_open = false;
    }
    bool has_name = false, is_from_source = false;
    static thread_local bool is_open; /* ThinLTO has a module on each thread */
};

thread_local bool ModuleKernel::is_open;

/* LLVM does not say which pipeline it builds. But LTO's back ends skip the start of the others. */
void tag_if_in_lto(llvm::PassBuilder &builder, const std::shared_ptr<ModuleKernel> &kernel) {
    auto tag = [kernel](auto &&...) {
        if (!kernel->is_from_source)
            TAG_KERNEL("stage", "lto");
    };
    builder.registerPipelineStartEPCallback(
        [kernel](auto &&...) { kernel->is_from_source = true; });
    builder.registerPipelineEarlySimplificationEPCallback(tag);
#if LLVM_VERSION_MAJOR >= 15
    builder.registerFullLinkTimeOptimizationEarlyEPCallback(tag);
#endif
}

/* A build may name the plugin twice. */
void attach(llvm::PassBuilder &builder) {
    llvm::PassInstrumentationCallbacks *callbacks = builder.getPassInstrumentationCallbacks();
    if (!callbacks || ModuleKernel::is_open)
        return;
    auto kernel = std::make_shared<ModuleKernel>();
    tag_if_in_lto(builder, kernel);
    callbacks->registerBeforeNonSkippedPassCallback([kernel](llvm::StringRef, const auto &unit) {
        const auto *module = kernel->has_name ? nullptr : tks_llvm_::unit_as<llvm::Module>(unit);
        if (module)
            setKernelName(module->getSourceFileName().c_str());
        kernel->has_name |= module != nullptr;
    });
    TIME_LLVM_PASSES(*callbacks, INSTRUCTIONS);
}

} // namespace

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "tickslot", TKS_VERSION, attach};
}
