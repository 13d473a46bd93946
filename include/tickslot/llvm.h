/* Times the passes of LLVM's pass manager. Include it after your table's header, in C++14 or later:
 *
 *     DEF_COUNTER(INSTRUCTIONS, "IR instructions")     in the list
 *
 *     llvm::PassInstrumentationCallbacks callbacks;
 *     TIME_LLVM_PASSES(callbacks, INSTRUCTIONS);
 *     llvm::PassBuilder builder(machine, tuning, {}, &callbacks);
 *
 * Each pass and analysis is a scope, under whatever scopes are open. A pipeline comes back to a
 * function many times. Each such stretch is a kernel with the function's name and key, so the
 * command joins them, and only the first adds the function's size to the counter. Their records
 * are logged in batches, the last when the outermost pass ends.
 *
 * Like an analysis manager, the callbacks then hold handles to functions. So one thread at a time
 * may use them, or delete a module that they have seen. */
#ifndef TKS_LLVM_H
#define TKS_LLVM_H

#ifndef TKS_TABLE
#error "include your table's header, such as timers.h, before <tickslot/llvm.h>"
#endif

#define TIME_LLVM_PASSES(callbacks, ID)                                                            \
    TKS_DO_(tks_llvm_::attach(callbacks, TKS_TABLE, COUNTER_##ID))

#if !TKS_ENABLED

namespace llvm {
class PassInstrumentationCallbacks;
}

namespace tks_llvm_ {
inline void attach(llvm::PassInstrumentationCallbacks &, tks_table *, int) {}
} // namespace tks_llvm_

#else

#include <llvm/ADT/Any.h>
#include <llvm/Analysis/LazyCallGraph.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/IR/ValueMap.h>

#include <atomic>
#include <memory>
#include <string>

namespace tks_llvm_ {

/* What all stretches of one function share. */
struct identity {
    std::string name;
    uint64_t key = 0;
    bool has_size = false;
    llvm::WeakVH function; /* null once it is deleted */
};

/* A function keeps its identity when it is renamed. A pass that changes a signature deletes the
 * function and gives its symbol to a new one, which inherits the identity. */
class identities {
  public:
    std::shared_ptr<identity> of(const llvm::Function &function) {
        std::shared_ptr<identity> &known = living[&function];
        if (!known) {
            known = inherit_or_make(function);
            known->function = const_cast<llvm::Function *>(&function);
        }
        return known;
    }

  private:
    struct stay_on_replacement : llvm::ValueMapConfig<const llvm::Function *> {
        enum { FollowRAUW = false };
    };
    llvm::ValueMap<const llvm::Function *, std::shared_ptr<identity>, stay_on_replacement> living;
    llvm::StringMap<std::shared_ptr<identity>> by_symbol; /* of one module */

    /* An address cannot tell, as the next module often gets that of the last. */
    bool symbols_are_of(const llvm::Module *module) const {
        for (const auto &entry : by_symbol)
            if (const llvm::Value *function = entry.second->function)
                return llvm::cast<llvm::Function>(function)->getParent() == module;
        return false;
    }

    std::shared_ptr<identity> inherit_or_make(const llvm::Function &function) {
        static std::atomic<uint64_t> last_key{UINT64_C(1) << 48}; /* past a user's own numbers */
        if (!symbols_are_of(function.getParent()))
            by_symbol.clear();
        std::shared_ptr<identity> &holder = by_symbol[function.getName()];
        if (holder && !holder->function && function.hasName())
            return holder;
        holder = std::make_shared<identity>();
        /* ThinLTO adds a hash to a static function's symbol, which differs from build to build. */
        llvm::StringRef symbol = function.getName().split(".llvm.").first;
        holder->name = function.hasName() ? llvm::demangle(symbol.str()) : "unnamed";
        holder->key = ++last_key;
        return holder;
    }
};

/* What a pass or analysis gets. */
struct role {
    std::string name;
    bool has_row = false, has_kernel = false;
    int timer = 0;
};

inline bool has_ending(llvm::StringRef name, std::initializer_list<llvm::StringRef> endings) {
    llvm::StringRef stem = name.split('<').first;
    return llvm::any_of(endings, [&](auto end) { return stem.take_back(end.size()) == end; });
}

inline role role_of(llvm::StringRef name, tks_table *table) {
    bool does_no_work = has_ending(name, {"Proxy", "InvalidateAnalysisPass"});
    bool runs_others =
        has_ending(name, {"PassManager", "PassAdaptor", "RepeatedPass", "RequireAnalysisPass",
                          "ModuleInlinerWrapperPass", "CoroConditionalWrapper"});
    role found = {name.str(), !does_no_work && !runs_others, !does_no_work, 0};
    if (found.has_row)
        found.timer = tks_new_timer(table, found.name.c_str());
    return found;
}

/* Null if the unit is of another kind. Before LLVM 16, any_cast asserts that it is not. */
template <class Kind> const Kind *unit_as(const llvm::Any &unit) {
#if LLVM_VERSION_MAJOR < 16
    if (!llvm::any_isa<const Kind *>(unit))
        return nullptr;
#endif
    const Kind *const *held = llvm::any_cast<const Kind *>(&unit);
    return held ? *held : nullptr;
}

/* After LLVM 22, a unit comes as an IRUnitRef. */
template <class Kind, class Unit> const Kind *unit_as(const Unit &unit) {
    return llvm::dyn_cast<Kind>(unit);
}

/* Null for a module, and for a cycle of several functions. Null for a loop too: the adaptor around
 * its passes has begun the kernel. */
template <class Unit> const llvm::Function *function_of(const Unit &unit) {
    if (const auto *function = unit_as<llvm::Function>(unit))
        return function;
    const auto *cycle = unit_as<llvm::LazyCallGraph::SCC>(unit);
    return cycle && cycle->size() == 1 ? &cycle->begin()->getFunction() : nullptr;
}

/* Follows the passes and analyses that are running. It looks at a unit only before a pass, since
 * the pass may delete it. */
class follower {
  public:
    follower(tks_table *in, int counter) : table(in), size_counter(counter) {}

    template <class Unit> void begin_pass(llvm::StringRef name, const Unit &unit) {
        const role &pass = look_up(name);
        const llvm::Function *function = pass.has_kernel ? function_of(unit) : nullptr;
        if (function && (stretches.empty() || stretches.back().owner->function != function))
            begin_stretch(*function);
        begin(pass);
    }

    /* It belongs to the kernel of the pass that asked for it. */
    void begin_analysis(llvm::StringRef name) { begin(look_up(name)); }

    void end() {
        if (running.empty()) /* attached inside a pass */
            return;
        tks_leave_(&running.back());
        running.pop_back();
        if (!stretches.empty() && stretches.back().depth == running.size())
            end_stretch();
        if (running.empty())
            tks_log_stretches_(table);
    }

  private:
    struct stretch {
        std::shared_ptr<identity> owner; /* it outlives a function that is deleted */
        size_t depth;                    /* how many passes were running when it began */
        tks_scope kernel;
    };

    tks_table *table;
    int size_counter;
    llvm::SmallVector<tks_scope, 16> running; /* 0 for a pass with no row */
    llvm::SmallVector<stretch, 2> stretches;
    llvm::DenseMap<const char *, role> roles;
    identities functions;

    /* By address, since hashing the text would cost more than the scope. */
    const role &look_up(llvm::StringRef name) {
        auto known = roles.find(name.data());
        if (LLVM_LIKELY(known != roles.end() && name == known->second.name))
            return known->second;
        return learn(name);
    }

    LLVM_ATTRIBUTE_NOINLINE const role &learn(llvm::StringRef name) {
        return roles[name.data()] = role_of(name, table);
    }

    void begin(const role &pass) {
        running.push_back(pass.has_row ? tks_enter(table, pass.timer) : 0);
    }

    LLVM_ATTRIBUTE_NOINLINE void begin_stretch(const llvm::Function &function) {
        std::shared_ptr<identity> owner = functions.of(function);
        if (!stretches.empty() && stretches.back().owner == owner)
            return;
        tks_scope kernel = tks_enter_stretch_(table, owner->name.c_str(), owner->key);
        if (kernel && !owner->has_size) { /* with timers off, there is no kernel */
            tks_add(table, size_counter, function.getInstructionCount());
            owner->has_size = true;
        }
        stretches.push_back({std::move(owner), running.size(), kernel});
    }

    LLVM_ATTRIBUTE_NOINLINE void end_stretch() {
        tks_leave_(&stretches.back().kernel);
        stretches.pop_back();
    }
};

/* A pass that is skipped gets none of these calls. */
inline void attach(llvm::PassInstrumentationCallbacks &callbacks, tks_table *table, int counter) {
    auto state = std::make_shared<follower>(table, counter);
    auto end = [state](const auto &...) { state->end(); };
    callbacks.registerBeforeNonSkippedPassCallback(
        [state](llvm::StringRef name, const auto &unit) { state->begin_pass(name, unit); });
    callbacks.registerBeforeAnalysisCallback(
        [state](llvm::StringRef name, const auto &) { state->begin_analysis(name); });
    callbacks.registerAfterPassCallback(end);
    callbacks.registerAfterPassInvalidatedCallback(end);
    callbacks.registerAfterAnalysisCallback(end);
}

} // namespace tks_llvm_

#endif
#endif
