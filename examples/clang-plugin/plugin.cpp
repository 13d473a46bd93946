/* Times the optimiser of an unchanged clang or opt: clang -fpass-plugin=clang-plugin-14.so.
 * The file is a kernel, and <tickslot/llvm.h> makes one inside it for each function. */
#define TKS_LIST "timers.def"
#define TKS_DEFINE_TABLE
#include <tickslot/table.h>

#include <tickslot/llvm.h>

#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>

namespace {

struct FileKernel {
    FileKernel() { beginKernel("module"); }
    ~FileKernel() { endKernel(); }
};

/* A plugin first sees the module when a pass runs on it. */
struct NameKernel : llvm::PassInfoMixin<NameKernel> {
    static llvm::StringRef name() { return "(naming the file)"; }
    static bool isRequired() { return true; }
    static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &) {
        setKernelName(module.getSourceFileName().c_str());
        return llvm::PreservedAnalyses::all();
    }
};

void attach(llvm::PassBuilder &builder) {
    llvm::PassInstrumentationCallbacks *callbacks = builder.getPassInstrumentationCallbacks();
    if (!callbacks)
        return;
    TIME_LLVM_PASSES(*callbacks, INSTRUCTIONS);
    /* The kernel lasts as long as the builder, so it ends before code generation begins. */
    builder.registerPipelineStartEPCallback(
        [kernel = std::make_shared<FileKernel>()](llvm::ModulePassManager &passes, auto) {
            passes.addPass(NameKernel());
        });
}

} // namespace

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "tickslot", TKS_VERSION, attach};
}
