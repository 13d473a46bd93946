#!/bin/sh
# record and ab, which run other programs.
# shellcheck disable=SC2016 # the commands are for another shell
. tests/cli/common.sh

record_runs_a_compiler_and_reports() {
    run record -- subject plain
    has out '^1.577 ms summed over 2 kernels'
    has err 'the log is in tickslot.log'
    run record subject plain
    same "$(wc -l <tickslot.log)" 2
    run record --append subject plain
    same "$(wc -l <tickslot.log)" 4
}

a_build_that_changes_folder_is_one_run() {
    mkdir 'sub folder'
    run record -o 'my log' -n 3 -- sh -c 'subject plain; cd sub*; subject files'
    has out 'in 6 processes and 3 runs'
    run diff --json 'my log' 'my log'
    is .old_runs 3
}

record_passes_on_the_exit_status() {
    exits 7 record -n 5 -- sh -c 'subject plain; exit 7'
    has out 'in 1 process$'
    has err 'stopped after run 1 of 5'
    exits 143 record -- sh -c 'kill $$'
    has err 'died of a signal'
    exits 2 record -- ./missing
    has err 'cannot run ./missing'
}

record_leaves_the_command_its_options_and_streams() {
    echo words | run record sh -c 'cat; echo "$0"' --help
    same "$(cat out)" "$(printf 'words\n--help')"
}

record_says_why_nothing_was_logged() {
    run record -- true
    has err MEASURE_COMPILATION_TIME
    TICKSLOT_OFF=1 run record -- subject plain
    has err 'TICKSLOT_OFF is set'
}

record_refuses_a_log_that_it_cannot_read_back() {
    for log in 'a.%p' /dev/null - missing/log; do
        exits 2 record -o "$log" -- touch ran
    done
    refuses test -e ran
}

ab_takes_turns_and_diffs() {
    mkdir temporary
    export TMPDIR="$PWD/temporary"
    exits 1 ab -n 4 --json 'printf o >>order; echo noise; subject plain' 'printf n >>order; subject plain 25'
    same "$(cat order)" onnoonno
    is '.rows[] | select(.verdict == "regression").timer' EMIT
    is .new_runs 4
    has err 'run 4 of 4'
    same "$(ls temporary)" ''
    exits 0 ab --keep kept 'subject plain' 'cd /; subject plain'
    has out '^10 old runs against 10 new runs'
    exits 0 diff kept/old.log kept/new.log
    exits 3 ab -n 1 'subject plain' 'subject plain 25'
}

ab_stops_at_a_command_that_fails_or_logs_nothing() {
    exits 2 ab 'subject plain' 'subject nonsense'
    has err 'no such scene'
    has err 'the new command failed with status 9'
    exits 2 ab true 'subject plain'
    has err "nothing was logged by 'true'"
}

progress_is_a_bar_on_a_terminal() {
    TERM=xterm script -qec "tickslot ab -n 2 'subject plain' 'subject plain'" /dev/null >out
    has out '\[#+ +\] +50% run 2 of 2'
    play plain
    TERM=xterm script -qec '{ cat log; sleep 1; } | tickslot report -' /dev/null >out
    has out 'reading, line 2'
}

record_passes_on_the_status_whatever_the_log_holds() {
    exits 5 record -- sh -c 'exit 5'
    has err 'it failed, with status 5'
    run record -- sh -c 'echo "{\"v\":2}" >"$TICKSLOT_LOG"'
    has err 'version 2'
    run record --kernel none -- subject plain
    has err 'the filters leave no kernel'
    run record -n 3 -- sh -c 'test -e once || subject plain; touch once'
    has out 'in 1 process$'
    has err 'stopped after run 2 of 3'
}

places_that_cannot_hold_the_logs_are_named() {
    exits 2 ab --keep missing/folder true true
    has err 'cannot make missing/folder'
    TMPDIR=missing exits 2 ab true true
    has err 'cannot make missing/'
    mkdir 'a%p'
    cd 'a%p'
    exits 2 record true
    has err 'for a process id'
}

an_interrupt_ends_the_runs_and_leaves_no_litter() {
    mkdir temporary
    interrupt='subject plain; kill -INT $PPID'
    status=0
    TMPDIR=temporary env --default-signal=INT tickslot ab "$interrupt" true || status=$?
    same "$status" 130
    same "$(ls temporary)" ''
    env --default-signal=INT tickslot record -n 2 -- sh -c "$interrupt" >out
    has out 'in 1 process$'
    env --ignore-signal=INT tickslot record -n 2 -- sh -c "$interrupt" >out
    has out 'in 2 processes'
}

record_survives_a_command_that_removes_the_log() {
    run record -n 2 -- sh -c 'if test -e once; then rm "$TICKSLOT_LOG"; else subject plain; touch once; fi'
    has err 'cannot read tickslot.log'
}

ab_shows_only_the_end_of_a_long_failure() {
    mkdir kept
    exits 2 ab --keep kept 'seq 10000; exit 1' true
    has err '^10000$'
    lacks err '^5000$'
    has err 'the old command failed'
    exits 2 ab one two three
    has err 'each in quotes'
}

check record_runs_a_compiler_and_reports
check a_build_that_changes_folder_is_one_run
check record_passes_on_the_exit_status
check record_leaves_the_command_its_options_and_streams
check record_says_why_nothing_was_logged
check record_refuses_a_log_that_it_cannot_read_back
check ab_takes_turns_and_diffs
check ab_stops_at_a_command_that_fails_or_logs_nothing
check progress_is_a_bar_on_a_terminal
check record_passes_on_the_status_whatever_the_log_holds
check places_that_cannot_hold_the_logs_are_named
check an_interrupt_ends_the_runs_and_leaves_no_litter
check record_survives_a_command_that_removes_the_log
check ab_shows_only_the_end_of_a_long_failure
finish
