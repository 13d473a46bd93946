/* A plugin with the callbacks of <tickslot/llvm.h>, all empty: what LLVM charges for calling them.
 */
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>

static void attach(llvm::PassBuilder &builder) {
    llvm::PassInstrumentationCallbacks &callbacks = *builder.getPassInstrumentationCallbacks();
    auto nothing = [](const auto &...) {};
    callbacks.registerBeforeNonSkippedPassCallback(nothing);
    callbacks.registerBeforeAnalysisCallback(nothing);
    callbacks.registerAfterPassCallback(nothing);
    callbacks.registerAfterPassInvalidatedCallback(nothing);
    callbacks.registerAfterAnalysisCallback(nothing);
}

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "empty", "1", attach};
}
