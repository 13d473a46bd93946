#!/bin/sh
# record and ab, which run other programs.
# shellcheck disable=SC2317 # `check` calls the functions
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
    is old_runs 3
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
    is rows.verdict=regression.timer EMIT
    is new_runs 4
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

check record_runs_a_compiler_and_reports
check a_build_that_changes_folder_is_one_run
check record_passes_on_the_exit_status
check record_leaves_the_command_its_options_and_streams
check record_says_why_nothing_was_logged
check record_refuses_a_log_that_it_cannot_read_back
check ab_takes_turns_and_diffs
check ab_stops_at_a_command_that_fails_or_logs_nothing
check progress_is_a_bar_on_a_terminal
finish
