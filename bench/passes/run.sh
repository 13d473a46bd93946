#!/bin/sh
# run.sh VERSION PLUGIN EMPTY MEASURE ROUNDS: the processor time that each way of timing adds to opt -O2.
#
# The input is the library's record/ layer as one module. In a round all ways run at once on one core,
# so that a slow moment slows them alike. Each figure is the median of the rounds' ratios to the bare
# run, with its 95% interval. A second bare run shows what noise alone gives.
set -eu
version=$1 plugin=$2 empty=$3 measure=$4 rounds=$5
root=$(pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

printf '#include "%s"\n' "$root"/src/record/*.c >input.c
"clang-$version" -std=c11 -O2 -I"$root/include" -Xclang -disable-llvm-passes -emit-llvm -c input.c

core=$(taskset -cp $$ | sed 's/.*[ ,-]//')

# start NAME OPTION... adds a line of figures to the file NAME.
start() {
    name=$1
    shift
    taskset -c "$core" "$measure" "opt-$version" -O2 "$@" input.bc -o "$name.bc" >>"$name" &
    started="$started $!"
}

for _ in $(seq "$rounds"); do
    rm -f log ./*.json passes.txt
    started=
    start bare
    export TICKSLOT_LOG=log
    start header -load-pass-plugin="$plugin"
    unset TICKSLOT_LOG
    start no-log -load-pass-plugin="$plugin"
    start empty -load-pass-plugin="$empty"
    start trace -time-trace -time-trace-file=trace.json
    start whole-trace -time-trace -time-trace-file=whole.json -time-trace-granularity=0
    start passes -time-passes -info-output-file=passes.txt
    start noise
    for process in $started; do wait "$process"; done
done
functions=$(grep -c '"INSTRUCTIONS":[0-9]' log)

# row NAME TITLE
row() {
    paste "$1" bare | awk '{ print $1 / $3 }' | sort -g | awk -v title="$2" '
    { added[NR] = 100 * ($1 - 1) }
    END {
        reach = int(0.98 * sqrt(NR) + 0.5)
        middle = int((NR + 1) / 2)
        if (reach >= middle)
            reach = middle - 1
        printf "  %-46s %+5.1f%%  (%+.1f to %+.1f)\n", title, added[middle], added[middle - reach],
            added[middle + reach]
    }'
}

least=$(sort -g bare | awk 'NR == 1 { printf "%.2f", $1 }')
echo "Processor time added to opt-$version -O2: $functions functions in $least s"
row header 'tickslot, with the log on'
row no-log 'tickslot, with no log'
row empty 'The same callbacks, empty'
row trace '-time-trace, which drops spans under 0.5 ms'
row whole-trace '-time-trace, with every span'
row passes '-time-passes'
row noise 'Nothing'
