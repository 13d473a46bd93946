#!/bin/sh
# suite.sh RESULT COMMAND...: runs one suite, and keeps its counts in the file RESULT.
# A suite that fails without saying so, or that runs no test, counts as one failure.
result=$1
shift
mkdir -p "$(dirname "$result")"
"$@" >"$result.out" 2>&1 </dev/null
status=$?

counts='^\([0-9][0-9]*\) passed, \([0-9][0-9]*\) failed$'
# shellcheck disable=SC2046
set -- $(tr -d '\r' <"$result.out" | sed -n "s/$counts/\1 \2/p" | tail -n 1) 0 0
passed=$1 failed=$2
if [ "$failed" = 0 ] && { [ "$status" != 0 ] || [ "$passed" = 0 ]; }; then failed=1; fi

[ "$failed" = 0 ] || cat "$result.out"
echo "$passed $failed" >"$result.count"
echo "$(basename "$result"): $passed ok, $failed not ok"
[ "$failed" = 0 ]
