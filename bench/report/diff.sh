#!/bin/sh
# diff.sh TICKSLOT GLSL TOOLS KERNELS: times `diff` against `report` on the same two logs, each of
# ten runs of KERNELS kernels.
#
# The GLSL example compiles 20 shaders, ten times a side. Each run's records are then repeated up to
# KERNELS kernels, with shaders of other names. The commands run by turns on those logs and on a
# tenth of them. The least processor time of each counts, and the most memory.
set -eu
tickslot=$1 glsl=$2 tools=$3 kernels=$4
shaders=20
root=$(pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# repeat_kernels KERNELS LOG
repeat_kernels() {
    awk -v copies="$(($1 / shaders))" '{
        at = index($0, "\"kernel\":\"")
        if (!at) {
            print
            next
        }
        at += length("\"kernel\":")
        before = substr($0, 1, at)
        after = substr($0, at + 1)
        for (copy = 0; copy < copies; copy++)
            print before copy "/" after
    }' "$2"
}

# measure SIZE COMMAND OPTION... prints: the size, the command, seconds and MiB.
measure() {
    size=$1
    shift
    printf '%s %s ' "$size" "$1"
    "$tools/measure" "$tickslot" "$@" "$size-old.log" "$size-new.log"
}

sh "$root/examples/glsl/corpus.sh" shaders "$shaders"
for run in 1 2 3 4 5 6 7 8 9 10; do
    for side in old new; do
        TICKSLOT_RUN=$side$run TICKSLOT_LOG=$side.log "$glsl" -q shaders >/dev/null
    done
done
for side in old new; do
    repeat_kernels "$kernels" $side.log >whole-$side.log
    repeat_kernels $((kernels / 10)) $side.log >tenth-$side.log
done

# The threshold keeps a chance regression from failing the measurement.
for _ in 1 2 3; do
    for size in whole tenth; do
        measure "$size" report
        measure "$size" diff --threshold 1000
    done
done >figures

awk -v kernels="$kernels" -v bytes="$(cat whole-*.log | wc -c)" '
function row(command, goal) {
    printf "  %-28s %6.3f s %6.1f MiB %8.3f s %6.1f MiB%s\n", "tickslot " command,
        seconds["whole", command], mib["whole", command], seconds["tenth", command],
        mib["tenth", command], goal
}
!(($1, $2) in seconds) || $3 < seconds[$1, $2] { seconds[$1, $2] = $3 }
$4 > mib[$1, $2] { mib[$1, $2] = $4 }
END {
    printf "%-28s %21s %21s\n", "Ten runs a side",
        sprintf("%d kernels, %.0f MB", kernels, bytes / 1e6), "a tenth of it"
    row("report", "")
    row("diff", "   (goal: at most 250 MiB)")
    printf "  %-28s %6.2f %21.2f   (goal: at most 2)\n", "diff / report",
        seconds["whole", "diff"] / seconds["whole", "report"],
        seconds["tenth", "diff"] / seconds["tenth", "report"]
}' figures
