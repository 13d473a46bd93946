#!/bin/sh
# `import` on the traces of clang 14, 19 and 22, whose events differ, and the commands of docs/plugins.md.
. tests/cli/common.sh
page=$ROOT/docs/plugins.md

# project VERSION writes one, in which `heavy` is by far the most work, and puts that clang on the path.
project() {
    mkdir old new
    for side in old new; do ln -s "$(command -v "clang++-$1")" "$side/clang++"; done
    PATH=$PWD/new:$PATH
    # shellcheck disable=SC2016 # for make
    printf 'all: a.o b.o\nclean:\n\t$(RM) *.o\n' >Makefile
    echo 'template <class T> T twice(T x) { return x + x; }' >twice.h
    printf '#include "twice.h"\nint light(int x) { return twice(x); }\n' >a.cpp
    {
        printf '#include "twice.h"\nint step(int);\nnamespace shapes { int heavy(int x) {\n'
        seq "${2:-300}" | sed 's/.*/for (int i = 0; i < x; i++) x += step(twice(i) ^ &);/'
        echo 'return x; } }'
    } >b.cpp
}

# block NUMBER prints one of the page's blocks of shell.
block() { awk -v wanted="$1" '/^```/ { inside = /sh$/ && ++seen == wanted; next } inside' "$page"; }

three_commands_find_the_slowest_function() {
    project "$1"
    block 1 >commands
    same "$(grep -c '' commands)" 3
    sh -e commands >out 2>err
    has out '^2 files: .* in the front end'
    has out ' b +shapes::heavy\(int\)$'
    make -B CXX=clang++ CXXFLAGS='-O2 -ftime-trace -ftime-trace-granularity=0'
    run import . -o build.log
    lacks err granularity
    has err ': 6 kernels, '
    run outliers --json --skip a --skip b build.log
    is '.rows[0].kernel' 'shapes::heavy(int)'
    run show --json 'int twice<int>(int)' build.log
    is '[.rows[].timer | select(. == "InstantiateFunction" or . == "CodeGen Function" or . == "SROAPass")] | unique | length' 3
    run show --json 'shapes::heavy(int)' build.log
    is '[.rows[].timer | select(. == "CodeGen Function" or . == "LICMPass" or . == "Greedy Register Allocator")] | length' 3

    # shellcheck disable=SC2016 # the page's backquotes
    sed -n 's/^| Which.* | `\(.*\)` |$/\1/p' "$page" >commands
    same "$(grep -c '' commands)" 5
    sh -e commands >out 2>err
    has out 'shapes::heavy\(int\) in b$'
    has out ' 2 .*twice\.h'
}

# On the real clock a comparison may come out either way, or undecided.
the_gate_runs() {
    project "$1" 3
    status=0
    block 2 | sh >out 2>err || status=$?
    case $status in 0 | 1 | 3) ;; *) fail "status $status: $(cat err out)" ;; esac
    has out '^10 old runs against 10 new runs; 2 named kernels'
}

# A large timer has 2% of the time and 20 ms, so that rounding each span to a microsecond is no matter.
totals_are_clangs_own() {
    project "$1"
    printf '#include <map>\n#include <string>\nstd::map<std::string, int> m;\nint &f(const char *s) { return m[s]; }\n' >>b.cpp
    clang++ -O2 -c -ftime-trace -ftime-trace-granularity=0 b.cpp
    run import b.json -o log
    run report --json log
    jq -r --slurpfile trace b.json --arg version "$1" '
        (.rows | map({key: (.timer // ""), value: (.total_ns / 1000)}) | from_entries) as $ours
        | ($trace[0].traceEvents) as $events
        | ($events | map(select(.name | startswith("Total ")) | {key: .name[6:], value: .dur}) | from_entries)
        | del(.RunPass, .RunLoopPass)
        # From 19, clang leaves spans out of these two sums, so they are added up here.
        | def covered: sort | reduce .[] as [$from, $to] ({sum: 0, at: 0};
              .sum += ([$to - ([$from, .at] | max), 0] | max) | .at = ([$to, .at] | max)) | .sum;
          if $version != "14" then
              .Source = ([[$events[] | select(.ph == "b").ts], [$events[] | select(.ph == "e").ts]] | transpose | covered)
              | .ParseDeclarationOrFunctionDefinition =
                  ([$events[] | select(.name == "ParseDeclarationOrFunctionDefinition") | [.ts, .ts + .dur]] | covered)
          else . end
        | ([.ExecuteCompiler / 50, 20000] | max) as $large
        | to_entries[] | select(.value >= $large)
        | "\(if ($ours[.key] / .value - 1 | fabs) <= 0.01 then "near" else "far" end) \(.key) \(.value) \($ours[.key])"
    ' out >verdicts
    lacks verdicts '^far'
    for timer in Frontend Source Optimizer OptFunction; do has verdicts "^near $timer "; done
}

coarse_granularity_is_told() {
    project "$1" 3
    clang++ -O2 -c -ftime-trace -ftime-trace-granularity=100000000 b.cpp
    run import b.json
    has err 'at least .* granularity'
}

# It takes VERSION LEAST FLAG..., and looks at the functions that the front end emits once.
nearly_all_functions_are_joined() {
    version=$1 least=$2
    shift 2
    "clang++-$version" -std=c++17 -O1 -c -ftime-trace -ftime-trace-granularity=0 "$@" "$ROOT/tests/cli/templates.cpp"
    run import templates.json -o log
    lacks err mangled
    jq -s --slurpfile trace templates.json '
        [.[] | select(any(.timers[]; .id == "SROAPass") | not).kernel] as $alone
        | [$trace[0].traceEvents[] | select(.name == "CodeGen Function").args.detail]
        | [group_by(.)[] | select(length == 1)[0]] | {all: length, apart: (. - (. - $alone))}' log >out
    near .all "$least" 10000
    near '(.apart | length) / .all' 0 0.05
}

a_link_with_lto_is_in_the_overview() {
    project "$1" 30
    echo 'namespace shapes { int heavy(int); } int step(int x) { return x * x; } int main(int c, char **) { return shapes::heavy(c); }' >main.cpp
    clang++ -O2 -flto="$2" -ftime-trace -c b.cpp main.cpp
    clang++ -O2 -flto="$2" -fuse-ld=lld -Wl,--time-trace -Wl,--time-trace-granularity=0 b.o main.o -o app
    run overview --json .
    is '.links[] | .name, .lto_ns > 0, .lto_ns < .total_ns' 'app.time-trace true true'
    is 'any(.functions[]; .file == "app.time-trace" and .name == "main" and .codegen_ns > 0)' true
}

for version in 14 19 22; do
    check nearly_all_functions_are_joined $version 200 -DWITH_LIBRARY
    check nearly_all_functions_are_joined $version 20 --target=x86_64-pc-windows-msvc
    check three_commands_find_the_slowest_function $version
    check totals_are_clangs_own $version
    check coarse_granularity_is_told $version
done
check a_link_with_lto_is_in_the_overview 22 thin
check a_link_with_lto_is_in_the_overview 22 full
check the_gate_runs 19
finish
