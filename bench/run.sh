#!/bin/sh
# run.sh FOLDER GLSL_ON GLSL_OFF SHADERS KC_ON KC_BLOCKS: prints the benchmark's table.
set -eu
# shellcheck source=bench/counts.sh
. bench/counts.sh
sh examples/compiler/corpus.sh 100 >"$1/corpus.k"
root=$PWD tries=${BENCH_TRIES:-5}
glsl_on=$2 glsl_off=$3 shaders=$4 kc_on=$5 kc_blocks=$6
cd "$1"

# row WHAT FIGURE UNIT [TARGET [MEDIAN [NOTE]]]
row() {
    awk -v what="$1" -v figure="$2" -v unit="$3" -v target="${4:-}" -v median="${5:-}" -v note="${6:-}" 'BEGIN {
        verdict = target == "" ? "" : figure + 0 <= target + 0 ? "met" : "MISSED"
        printf "%-50s %7s %-13s %6s %-6s %7s %10s\n", what, figure, unit, target, verdict, median, note
    }'
}

# timed WHAT PROGRAM CASE [TARGET [UNIT]]. A try is a line: the figure, and perhaps its nanoseconds.
timed() {
    if "$is_trying"; then
        "./$2" "$3" >>"tries/$2-$3"
        rm -f bench.log bench.bare bench.trace
        return
    fi
    sort -n "tries/$2-$3" >sorted
    read -r best ns <sorted
    median=$(sed -n "$(((tries + 1) / 2))s/ .*//; $(((tries + 1) / 2))p" sorted)
    row "$1" "$best" "${5:-x floor}" "${4:-}" "$median" "${ns:+$ns ns}"
}

# on_clock NAME [TARGET]
on_clock() {
    status=0
    ./static "scope-$1" 1 >/dev/null 2>&1 || status=$?
    if [ "$status" != 77 ]; then
        timed "A scope with TICKSLOT_CLOCK=$1" static "scope-$1" "${2:-}"
    elif ! "$is_trying"; then
        row "A scope with TICKSLOT_CLOCK=$1" - 'not here'
    fi
}

# counted WHAT UNIT TARGET COMMAND...
counted() {
    if "$is_trying"; then return; fi
    what=$1 unit=$2 target=$3
    shift 3
    figure=$("$@")
    row "$what" "$figure" "$unit" "$target"
}

table() {
    timed 'The floor against itself' static floor
    timed 'Empty scope, static library, table of 300' static scope 1.05
    counted '' instructions 95 instructions ./static scope
    timed '  with the log on' static scope-logged 1.05
    timed '  through the shared library' shared scope 1.08
    timed '  in a plugin with the static library' plugin scope 1.15
    timed '  under tickslot record, which watches it' static scope-watched 1.10
    timed 'TIME_NEXT' static next 0.55
    counted 'A scope while switched off' instructions 10 instructions ./static scope-off
    counted 'Code at a call site' bytes 64 call_site_bytes
    timed 'A kernel in which 12 of 300 timers ran' static kernel 12
    timed '  12 of 3,000' large kernel 12
    timed '  logging it to a file' static log 2.5 'x write'
    timed '64 siblings in turn' static siblings 1.10
    timed 'Depth 64' static deep 1.10
    timed 'Recursion' static recursion 1.10
    timed 'TIME_FUNCTION' static function 1.10
    timed 'Each of two threads at once' static threads 1.10
    timed 'One timer under two callers in turn' static two-callers
    timed 'startTimer and stopTimer' static start-stop
    timed 'A scope with the trace on, writing included' static scope-traced 5
    timed '  where every other scope has one inside it' static nested-traced
    timed 'A scope with TICKSLOT_CLOCK=monotonic' static scope-system '' 'x its reads'
    timed 'Start-up, to the end of the first scope' static start-up 200 us
    counted 'The GLSL example, on against compiled out' '% more instr.' 0.5 glsl_percent "$glsl_on" "$glsl_off" "$shaders"
    timed 'A pair of clock_gettime calls' static clock-gettime
    timed "LLVM's TimeTraceScope" llvm llvm-trace
    on_clock cpu 1.05
    on_clock blocks
    counted '  the example compiler, built for blocks' 'x timed' 2.5 \
        bash "$root/bench/blocks.sh" "$kc_on" "$kc_blocks" corpus.k
    on_clock instructions
    on_clock pages
    timed "LLVM's TimeRegion" llvm llvm-region
}

# Another guest on the same core slows a case more than its baseline, for many seconds at a time. So
# each try goes through the whole table, and the best counts.
rm -rf tries bench.log bench.bare bench.trace
mkdir tries
is_trying=true
for _ in $(seq "$tries"); do table; done

echo "Clock: $(./static clock). The floor is two bare reads of the counter."
printf '%-50s %21s %6s %14s\n' '' 'Best          ' Target Median
is_trying=false
table

echo
echo 'A pass of a million scopes, against the same work untimed:'
./distortion

echo
echo 'Passes of equal work, with three busy loops on their core:'
./rivals
