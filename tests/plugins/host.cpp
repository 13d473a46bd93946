/* host FILE STEP...: a compiler built on LLVM, with one set of callbacks. A step is a pipeline, or:
 *
 *     again        deletes the module, and reads the file anew
 *     skip=PASS    skips that pass from here on
 *     on, off      the timers' switch
 *     quit         ends the process with no clean-up
 *
 * A pipeline may name the pass `rename`, which adds a suffix to a function's name, and the pass
 * `crash`, which kills the process when it meets the function `idle`. */
#define TKS_LIST "timers.def"
#define TKS_DEFINE_TABLE
#include <tickslot/table.h>

#include <tickslot/llvm.h>

#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/SourceMgr.h>

#include <csignal>

struct RenamePass : llvm::PassInfoMixin<RenamePass> {
    static llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &) {
        TIME_SECTION("inside a pass");
        function.setName(function.getName() + ".renamed");
        return llvm::PreservedAnalyses::all();
    }
};

struct CrashPass : llvm::PassInfoMixin<CrashPass> {
    static llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &) {
        if (function.getName() == "idle")
            std::raise(SIGKILL);
        return llvm::PreservedAnalyses::all();
    }
};

static void run(llvm::StringRef pipeline, llvm::Module &module,
                llvm::PassInstrumentationCallbacks &callbacks) {
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager cycles;
    llvm::ModuleAnalysisManager modules;
    llvm::PassBuilder builder(nullptr, llvm::PipelineTuningOptions(), {}, &callbacks);
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(cycles);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, cycles, modules);
    builder.registerPipelineParsingCallback(
        [](llvm::StringRef name, llvm::FunctionPassManager &passes, auto) {
            if (name == "rename")
                passes.addPass(RenamePass());
            if (name == "crash")
                passes.addPass(CrashPass());
            return name == "rename" || name == "crash";
        });
    llvm::ModulePassManager passes;
    llvm::ExitOnError()(builder.parsePassPipeline(passes, pipeline));
    TIME_SCOPE(OPTIMISE);
    passes.run(module, modules);
}

int main(int argc, char **argv) {
    llvm::LLVMContext context;
    llvm::SMDiagnostic error;
    llvm::PassInstrumentationCallbacks callbacks;
    TIME_LLVM_PASSES(callbacks, INSTRUCTIONS);
    std::unique_ptr<llvm::Module> module = llvm::parseIRFile(argv[1], error, context);
    for (int i = 2; module && i < argc; i++) {
        llvm::StringRef step = argv[i];
        if (step == "again") {
            module.reset();
            module = llvm::parseIRFile(argv[1], error, context);
        } else if (step.consume_front("skip=")) {
            callbacks.registerShouldRunOptionalPassCallback(
                [step](llvm::StringRef name, const auto &) { return name != step; });
        } else if (step == "on" || step == "off") {
            enableTimers(step == "on");
        } else if (step == "quit") {
            std::_Exit(0);
        } else {
            run(step, *module, callbacks);
        }
    }
    if (!module)
        error.print(argv[0], llvm::errs());
    return !module;
}
