#!/bin/sh
# plugin-demo.sh TICKSLOT LOG SOURCES COMPILER...: compiles each source into one log, then shows the
# slowest passes and functions.
set -eu
tickslot=$1 log=$2 sources=$3
shift 3

rm -f "$log"
for source in $sources; do
    TICKSLOT_LOG=$log TICKSLOT_RUN=demo "$@" -c "$source" -o "$log.o"
done
"$tickslot" report --flat "$log" | head -n 20
echo
"$tickslot" outliers "$log"
echo
echo "The log is $log"
