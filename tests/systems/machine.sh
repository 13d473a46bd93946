#!/bin/sh
# What happened to the machine before or during a compile must not bend its figures.
. tests/shell.sh
PATH=$BUILD/tests/systems:$PATH

# jq's numbers are doubles, as a viewer's are. A leaf is one event, and its end is a sum.
events_keep_their_order_as_doubles() {
    TICKSLOT_TRACE=trace machine uptime "$1"
    jq '[.[] | select(.ph != "M") | .ts, (select(.dur) | .ts + .dur)]' trace >edges
    same "$(jq 'length > 1000' edges)" true
    same "$(jq '[range(1; length) as $i | select(.[$i] <= .[$i - 1])] | length' edges)" 0
}

processes_that_share_a_trace_line_up() {
    for _ in 1 2 3; do TICKSLOT_TRACE=trace machine uptime "$1"; done
    jq '[.[] | select(.cat == "kernel") | .ts]' trace >starts
    same "$(jq '[length, . == sort, .[0] > 86400e6 * '"$1"'] | @csv' starts)" '"60,true,true"'
}

times_are_right_after_a_suspend() {
    TICKSLOT_LOG=log machine suspend "$1" >bounds
    jq 'select(.kernel == "after") | .timers[].total_ns' log | paste - bounds >figures
    same "$(awk '$1 > $2 * 0.99 && $1 < $3 * 1.01' figures | wc -l)" 3
}

# peak_is KERNEL LEAST_MIB MOST_MIB
peak_is() {
    peak=$(jq "select(.kernel == \"$1\") | .peak_kib" log)
    if [ "$peak" -le $(($2 * 1024)) ] || [ "$peak" -ge $(($3 * 1024)) ]; then fail "$1: $peak KiB"; fi
}

# The parent has 200 MiB, and the program grows by $1.
the_peak_is_not_that_of_the_parent() {
    TICKSLOT_LOG=log machine parent 200 "$(command -v machine)" grow "$1"
    peak_is small 0 30
    peak_is grown $(($1 - 1)) $(($1 + 30))
}

for days in 0 60 103 1000; do check events_keep_their_order_as_doubles $days; done
check processes_that_share_a_trace_line_up 103
for ms in 0 1 30; do check times_are_right_after_a_suspend $ms; done
for mib in 50 250; do check the_peak_is_not_that_of_the_parent $mib; done
finish
