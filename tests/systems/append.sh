#!/bin/sh
# append.sh COMMAND...: runs appender.c eight times at once, into one log and one trace.
. tests/shell.sh

processes_share_their_files() {
    for _ in 1 2 3 4 5 6 7 8; do
        TICKSLOT_LOG=log TICKSLOT_TRACE=trace TICKSLOT_PRINT=process TICKSLOT_OUTPUT=tables "$@" &
        echo $! >>started
    done
    while read -r pid; do wait "$pid"; done <started
    same "$(jq -s 'map(select(.kernel == "k" and .timers[1].calls == 1)) | length' log)" 1600
    same "$(jq -s 'map(select(.kernel == "last" and .unfinished)) | length' log)" 8
    same "$(jq -s 'map(.process) | unique | length' log)" 8
    same "$(jq -s 'map([.pid, .thread]) | unique | length' log)" 16
    same "$(jq 'map(select(.name == "Alpha")) | length' trace)" 3200
    same "$(grep -c 'summed over 2 threads' tables)" 8
}

check processes_share_their_files "$@"
finish
