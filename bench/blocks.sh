#!/bin/bash
# blocks.sh TIMED COUNTING CORPUS: how many times as long the example compiler takes when it counts
# blocks. The two builds run by turns; the figure is the median of the ratios of processor time.
set -euo pipefail
export LC_ALL=C
TIMEFORMAT='%U %S'

seconds() { { time TICKSLOT_CLOCK=$1 "$2" --quiet -o /dev/null "$3"; } 2>&1; }

for _ in {1..11}; do
    timed=$(seconds '' "$1" "$3")
    counting=$(seconds blocks "$2" "$3")
    echo "$timed $counting"
done | awk '{ printf "%.2f\n", ($3 + $4) / ($1 + $2) }' | sort -n | sed -n 6p
