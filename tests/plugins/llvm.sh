#!/bin/sh
# llvm.sh VERSION: <tickslot/llvm.h> in a host of our own, and the plugin for clang.
. tests/plugins/common.sh
version=$1
here=$ROOT/tests/plugins
plugin=$BUILD/examples/on/clang-plugin-$version.so
true_sizes='helper=2 idle=6 narrowed=3 ping=2 pong=2 space::caller(int)=4 unnamed=1 unnamed=1'

host() {
    TICKSLOT_LOG=log "$BUILD/tests/plugins/host-$version" "$here/sample.ll" "$@"
    all_ended_in_order
}

a_size_is_counted_once_and_before_any_pass() {
    host 'default<O2>'
    same "$(sizes)" "$true_sizes"
    same "$(jq -s 'map(select(.kernel == "idle")) | length > 3' log)" true
}

managers_and_adaptors_get_no_row() {
    host 'default<O3>'
    jq -r '.timers[].label' log | sort -u >rows
    has rows '^InstCombinePass$'
    lacks rows 'PassManager|Adaptor|Proxy|Wrapper|Repeated|RequireAnalysis|InvalidateAnalysis'
    same "$(jq -c 'select(.kernel == "idle" and .timers == [])' log)" ''
}

analyses_nest_in_passes_under_the_hosts_scopes() {
    host 'function(sroa,rename)'
    paths idle >found
    has found '^Optimise/SROAPass/DominatorTreeAnalysis$'
    has found '^Optimise/RenamePass/inside a pass$'
    same "$(calls idle SROAPass)" 1
}

a_skipped_pass_has_no_row() {
    host skip=SROAPass 'function(sroa,dce)'
    lacks log SROAPass
    paths idle >found
    has found '^Optimise/DCEPass$'
}

a_pass_that_deletes_its_loop_ends() {
    host 'function(loop(loop-deletion,indvars),dce)'
    same "$(calls idle LoopDeletionPass)" 1
    same "$(calls idle IndVarSimplifyPass)" 0
    paths idle >found
    has found '^Optimise/DCEPass$'
}

a_cycle_of_calls_belongs_to_no_one_function() {
    host 'cgscc(function-attrs,function(dce))'
    same "$(calls idle PostOrderFunctionAttrsPass)" 1
    same "$(calls ping PostOrderFunctionAttrsPass)" 0
    same "$(calls null PostOrderFunctionAttrsPass)" 1
    same "$(calls ping DCEPass)" 1
    same "$(jq -s 'map(select(.kernel == "idle")) | length' log)" 1
}

a_renamed_function_keeps_its_kernel() {
    host 'function(rename),function(dce)'
    same "$(sizes)" "$true_sizes"
    same "$(calls idle DCEPass)" 1
}

a_function_with_a_new_signature_keeps_its_kernel() {
    host 'function(dce),deadargelim,function(dce)'
    same "$(sizes)" "$true_sizes"
    same "$(calls narrowed DCEPass)" 2
}

the_next_module_has_kernels_of_its_own() {
    host 'default<O2>' again 'default<O2>'
    same "$(sizes | tr ' ' '\n')" "$(echo "$true_sizes" | tr ' ' '\n' | sed p)"
}

a_size_waits_until_timers_are_on() {
    host off 'function(dce)' on 'function(dce)'
    same "$(sizes)" "$true_sizes"
    same "$(calls idle DCEPass)" 1
}

no_record_waits_once_a_pipeline_has_ended() {
    host 'function(dce)' quit
    same "$(sizes)" "$true_sizes"
}

a_crash_is_put_down_to_its_function_and_pass() {
    status=0
    "$tickslot" record -o log -- "$BUILD/tests/plugins/host-$version" "$here/sample.ll" \
        'function(dce),function(crash)' 2>errors || status=$?
    same "$status" 137 # the pass raises SIGKILL
    has errors ' in idle #[0-9]+ > Optimise > CrashPass'
    same "$(jq -r 'select(.unfinished) | .kernel' log)" idle
    same "$(sizes)" "$true_sizes"
}

write_user() {
    cat >user.cpp <<'END'
#define TKS_LIST "timers.def"
#include <tickslot/table.h>
#include <tickslot/llvm.h>
llvm::PassInstrumentationCallbacks &callbacks();
void attach() { TIME_LLVM_PASSES(callbacks(), INSTRUCTIONS); }
END
}

compile_user() {
    "clang++-$version" -Wall -Wextra -Wshadow -pedantic -Werror -I"$ROOT/include" -I"$here" "$@" user.cpp
}

compiled_out_it_leaves_no_symbol_and_needs_no_llvm() {
    write_user
    compile_user -c
    same "$(nm -C user.o | grep -e tks_ -e llvm -e callbacks || :)" ''
}

it_builds_with_llvms_own_flags() {
    write_user
    # shellcheck disable=SC2046 # a list of flags
    compile_user -fsyntax-only -DMEASURE_COMPILATION_TIME \
        $("llvm-config-$version" --cxxflags | sed 's/^-I/-isystem /')
}

without_a_table_it_says_what_to_include() {
    echo '#include <tickslot/llvm.h>' >user.cpp
    refuses compile_user -c 2>errors
    has errors "include your table's header"
}

# Later versions of LLVM pass a unit that only dyn_cast can open.
a_unit_need_not_be_an_any() {
    write_user
    cat >>user.cpp <<'END'
struct Unit {};
template <class To> struct llvm::CastInfo<To, const Unit> {
    static const To *doCastIfPossible(Unit) { return nullptr; }
};
void begin(tks_llvm_::follower &passes) { passes.begin_pass("pass", Unit()); }
END
    compile_user -std=c++17 -fsyntax-only -DMEASURE_COMPILATION_TIME -isystem "$("llvm-config-$version" --includedir)"
}

a_plugin_that_is_named_twice_times_once() {
    write_source
    TICKSLOT_LOG=log "clang-$version" -fpass-plugin="$plugin" -fpass-plugin="$plugin" -O2 -c source.cpp
    same "$(grep -c '"kernel":"source.cpp"' log) $(jq -s 'map(select(.counters != {})) | length' log)" '1 3'
    lacks log '"stage"'
}

# It takes the kind of LTO, and the kernel around `main`.
the_back_ends_of_lto_are_timed() {
    write_source
    echo 'extern "C" int f(const int *, int); int main(int count, char **) { return f(&count, 1); }' >main.cpp
    "clang-$version" -O2 -flto="$1" -c source.cpp main.cpp
    TICKSLOT_LOG=log "clang-$version" -O2 -flto="$1" -fuse-ld=lld -Wl,--load-pass-plugin="$plugin" source.o main.o
    all_ended_in_order
    same "$(jq -r 'select(.kernel == "main") | "\(.outer) \(.tags.stage)"' log | sort -u)" "$2 lto"
    [ "$(calls main InstCombinePass)" -gt 0 ]
}

check a_size_is_counted_once_and_before_any_pass
check managers_and_adaptors_get_no_row
check analyses_nest_in_passes_under_the_hosts_scopes
check a_skipped_pass_has_no_row
check a_pass_that_deletes_its_loop_ends
check a_cycle_of_calls_belongs_to_no_one_function
check a_renamed_function_keeps_its_kernel
check a_function_with_a_new_signature_keeps_its_kernel
check the_next_module_has_kernels_of_its_own
check a_size_waits_until_timers_are_on
check no_record_waits_once_a_pipeline_has_ended
check a_crash_is_put_down_to_its_function_and_pass
check compiled_out_it_leaves_no_symbol_and_needs_no_llvm
check it_builds_with_llvms_own_flags
check without_a_table_it_says_what_to_include
check_plugin "clang-$version" -fpass-plugin="$plugin"
check scaling_takes_each_generated_function_as_a_point INSTRUCTIONS "clang-$version" -fpass-plugin="$plugin"
check a_plugin_that_is_named_twice_times_once
if [ "$version" != 14 ]; then
    check a_unit_need_not_be_an_any
    check the_back_ends_of_lto_are_timed thin main.cpp
    check the_back_ends_of_lto_are_timed full ld-temp.o
fi
check the_demo_ranks_passes_and_functions demo-clang '[A-Za-z]+Pass' LLVM="$version"
finish
