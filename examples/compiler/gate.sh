#!/bin/sh
# gate.sh TICKSLOT OLD NEW [TRIES]: shows the exact gate on two builds of kc that count blocks.
#
# NEW does more work in constant folding. Each try records one run of each build, and holds it
# against a baseline of OLD. The gate must pass OLD, and fail NEW in that pass.
set -eu
tickslot=$1 old=$2 new=$3 tries=${4:-1}
case $tries in *[!0-9]* | 0*)
    echo "$0: TRIES is a number from 1 up, not '$tries'" >&2
    exit 2
    ;;
esac
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
sh "$(dirname "$0")/corpus.sh" 40 >"$folder/corpus.k"

# record LOG COMPILER
record() {
    "$tickslot" record --clock blocks -o "$folder/$1" -- "$2" --quiet -o /dev/null \
        "$folder/corpus.k" >"$folder/report" 2>&1 || { cat "$folder/report" >&2 && exit 2; }
}

# judge COMPILER sets `status`. The pass is under a tenth of the whole, so by the default
# --min-share 1% of it would be a trifle.
judge() {
    record try.log "$1"
    status=0
    "$tickslot" diff --min-share 0.01 "$folder/baseline.log" "$folder/try.log" >"$folder/answer" ||
        status=$?
    if [ "$try" = 1 ]; then
        printf '%s against a baseline of %s:\n%s\n\n' "$1" "$old" "$(cat "$folder/answer")"
    fi
}

record baseline.log "$old"
try=0 passed=0 named=0
while [ "$try" -lt "$tries" ]; do
    try=$((try + 1))
    judge "$old"
    if [ "$status" = 0 ]; then passed=$((passed + 1)); fi
    judge "$new"
    if [ "$status" = 1 ] && grep -q '^Regression in: Constant folding' "$folder/answer"; then
        named=$((named + 1))
    fi
done
echo "The like build passed in $passed of $tries, and the slower pass was named in $named of $tries."
[ "$passed" = "$tries" ] && [ "$named" = "$tries" ]
