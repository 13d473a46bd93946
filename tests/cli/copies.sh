#!/bin/sh
# Two copies of the library in one process may time the same ticks, and are never added up.
. tests/cli/common.sh

# copy ID RUNTIME START [PID] prints a record of 50 ns. START 0 gives it no date.
copy() {
    made_up 'pass("A", 50); kernel("k", '"${4:-1}"', 0, text("process", "'"$1"'") text("table", "t") \
        key("runtime", "'"$2"'" == "" ? "null" : "\"'"$2"'\"") key("start_ns", '"$3"') key("scope_ps", 1))'
}

# has_tables 'NAME TOTAL ...'
has_tables() {
    run report --json log
    is '.tables[] | .table, .wall_ns' "$1"
}

copies_that_overlap_are_separate_tables() {
    { copy a '' 100 && copy b libp.so 110 && copy c libq.so 120; } >log
    has_tables 't 50 t (libp.so) 50 t (libq.so) 50'
    is '[.rows[].table] | sort[]' 't t (libp.so) t (libq.so)'
    run outliers --json --table '*libp*' log
    is '.rows[] | .table, .total_ns' 't (libp.so) 50'
}

one_copy_changes_nothing() {
    copy b libp.so 110 >log
    has_tables 't 50'
    copy a '' 100 2 >>log # another process
    has_tables 't 100'
    copy c libp.so 160 >>log # loaded again
    copy d '' 900 >>log      # the pid is used again
    has_tables 't 200'
}

a_program_has_only_one_copy() {
    { copy a '' 100 && copy b '' 110; } >log # as in two containers
    has_tables 't 100'
}

libraries_of_one_name_are_numbered() {
    { copy a libp.so 100 && copy b libp.so 110 && copy c libp.so 155; } >log
    has_tables 't (libp.so #2) 50 t (libp.so) 100'
}

copies_with_no_dates_may_overlap() {
    { copy a '' 0 && copy b libp.so 0 && copy c libp.so 0; } >log
    has_tables 't 50 t (libp.so) 100'
}

a_copy_has_the_same_name_in_every_run() {
    for pid in 1 2 3; do copy "a$pid" '' 100 "$pid" && copy "b$pid" libp.so 110 "$pid"; done >old
    for pid in 1 2 3; do copy "a$pid" '' 100 "$pid" && copy "b$pid" libp.so 900 "$pid"; done >new
    run diff --json old new
    is '.old_runs, .new_runs, (.tables[] | .table, .old_total_ns, .total_ns)' \
        '3 3 t 50 50 t (libp.so) 50 50'
}

check copies_that_overlap_are_separate_tables
check one_copy_changes_nothing
check a_program_has_only_one_copy
check libraries_of_one_name_are_numbered
check copies_with_no_dates_may_overlap
check a_copy_has_the_same_name_in_every_run
finish
