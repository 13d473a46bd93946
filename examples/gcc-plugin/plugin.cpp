/* Times the passes of an unchanged gcc: gcc -fplugin=gcc-plugin.so.
 *
 * The file is a kernel. So is each stretch of passes on one function, with the function's key, so
 * that the command joins them. GCC tells a plugin when a pass begins but not when it ends. So a
 * pass ends when the next one's gate is asked, or with its list. */
#define TKS_LIST "timers.def"
#define TKS_DEFINE_TABLE
#include <tickslot/table.h>

#include <cxxabi.h>
#include <string>
#include <unordered_map>
#include <unordered_set>

/* Each of GCC's headers needs those before it. */
/* clang-format off */
#include <gcc-plugin.h>
#include <plugin-version.h>
#include <tree.h>
#include <tree-pass.h>
#include <context.h>
#include <gimple.h>
#include <gimple-iterator.h>
#include <diagnostic-core.h>
/* clang-format on */

int plugin_is_GPL_compatible;

namespace {

tks_scope file_kernel, running_kernel, running_timer;
tree running_function;

std::string name_of(tree declaration) {
    const char *symbol = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(declaration));
    if (symbol[0] == '*') /* GCC's mark on a name from `asm` */
        symbol++;
    char *demangled = nullptr;
    if (startswith(symbol, "_Z"))
        demangled = abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr);
    std::string name = demangled ? demangled : symbol;
    free(demangled);
    return name;
}

/* As in GCC's dump options, since a tree pass and an RTL pass may have one name. */
std::string name_of(const opt_pass *pass) {
    std::string name = pass->name;
    name.erase(0,
               name.find_last_of("* ") + 1); /* GCC's own marks, as in "*free_cfg" and "rtl pre" */
    if (pass->type == GIMPLE_PASS)
        return "tree-" + name;
    return (pass->type == RTL_PASS ? "rtl-" : "ipa-") + name;
}

/* Once for each function, as soon as its statements stand in blocks. */
void count_statements() {
    static std::unordered_set<unsigned> counted;
    if ((cfun->curr_properties & (PROP_cfg | PROP_rtl)) != PROP_cfg)
        return;
    if (!counted.insert(DECL_UID(cfun->decl)).second)
        return;
    int64_t count = 0;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        for (auto at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at))
            count++;
    }
    ADD_COUNTER(STATEMENTS, count);
}

void end_timer() {
    tks_leave(running_timer);
    running_timer = 0;
}

void end_stretch(void * = nullptr, void * = nullptr) {
    end_timer();
    tks_leave(running_kernel);
    running_kernel = 0;
    running_function = nullptr;
}

void begin_stretch() {
    static std::unordered_map<unsigned, std::string> names;
    running_function = cfun->decl;
    std::string &name = names[DECL_UID(running_function)];
    if (name.empty())
        name = name_of(running_function);
    running_kernel = tks_enter_kernel(TKS_TABLE, name.c_str());
    if (running_kernel)
        setKernelKey(DECL_UID(running_function));
}

void on_gate(void *, void *) {
    end_timer();
    if (!cfun || cfun->decl != running_function)
        end_stretch();
}

void on_pass(void *event, void *) {
    static std::unordered_map<const opt_pass *, int> timers;
    const auto *pass = static_cast<const opt_pass *>(event);
    if (cfun && !running_function)
        begin_stretch();
    if (cfun)
        count_statements();
    if (!timers.count(pass))
        timers[pass] = createNewTimer(name_of(pass).c_str());
    running_timer = tks_enter(TKS_TABLE, timers[pass]);
}

/* Under LTO the input is a temporary file, whose name would differ from build to build. */
void on_start(void *, void *) {
    bool is_lto = flag_wpa || flag_ltrans || in_lto_p;
    file_kernel = tks_enter_kernel(TKS_TABLE,
                                   is_lto && dump_base_name ? dump_base_name : main_input_filename);
    if (is_lto && file_kernel)
        TAG_KERNEL("stage", "lto");
    running_timer = tks_enter(TKS_TABLE, TIMER_FRONT_END);
}

void on_finish(void *, void *) {
    end_stretch();
    tks_leave(file_kernel);
}

/* A pass that never runs, for the end of a list that has no event. Without it the list's last pass
 * would be charged for what comes next, such as gimplifying another function. */
struct EndOfList : opt_pass {
    explicit EndOfList(opt_pass_type kind)
        : opt_pass({kind, "*tickslot", OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0}, g) {}
    bool gate(function *) override {
        end_stretch();
        return false;
    }
};

void end_list_after(const char *last_pass, opt_pass_type kind) {
    register_pass_info place = {new EndOfList(kind), last_pass, 1, PASS_POS_INSERT_AFTER};
    register_pass(&place);
}

} // namespace

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version) {
    /* GCC's own check also compares how it was configured, which has paths that conda rewrites. */
    if (strcmp(version->basever, gcc_version.basever) != 0 ||
        strcmp(version->datestamp, gcc_version.datestamp) != 0) {
        error("%s was built for another gcc: %s", plugin->full_name, gcc_version.basever);
        return 1;
    }
    const char *name = plugin->base_name;
    end_list_after("*build_cgraph_edges", GIMPLE_PASS);
    end_list_after("simdclone", SIMPLE_IPA_PASS);
    register_callback(name, PLUGIN_START_UNIT, on_start, nullptr);
    register_callback(name, PLUGIN_OVERRIDE_GATE, on_gate, nullptr);
    register_callback(name, PLUGIN_PASS_EXECUTION, on_pass, nullptr);
    for (int event :
         {PLUGIN_EARLY_GIMPLE_PASSES_END, PLUGIN_ALL_IPA_PASSES_END, PLUGIN_ALL_PASSES_END})
        register_callback(name, event, end_stretch, nullptr);
    register_callback(name, PLUGIN_FINISH, on_finish, nullptr);
    return 0;
}
