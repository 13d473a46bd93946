#!/bin/sh
# --clock in `record` and `ab`, and what a comparison on an exact clock prints.
. tests/cli/common.sh

# counts NAME BLOCKS writes a log of one process with no run's name.
counts() {
    made_up 'pass("A", '"$2"'); pass("B", 500000)
        kernel("k", 1, 0, text("clock", "blocks") text("unit", "blocks"))' >"$1"
}

# Each run logs the next of the counts in its arguments.
# shellcheck disable=SC2016 # for the script
make_compiler() {
    counts template 777
    echo 'runs=${TICKSLOT_LOG##*/}.runs; echo >>"$runs"; shift $(($(wc -l <"$runs") - 1))
        sed "s/500777/$((500000 + $1))/; s/777,/$1,/; s/777}/$1}/; s/}$/,\"run\":\"$TICKSLOT_RUN\"}/" \
            template >>"$TICKSLOT_LOG"' >compiler
}

the_clock_reaches_the_program() {
    run record --clock arena -- subject plain
    has out 'bytes by the arena clock'
    run ab --clock arena --json 'subject plain' 'subject plain'
    is '.clock, .new_runs, .threshold, has("repeated")' 'arena 10 0.05 false'
}

another_clock_is_an_error_at_the_first_run() {
    exits 2 record --clock blocks -n 3 -- subject plain
    has err "'subject' logged on another clock than 'blocks'"
    has err 'stopped at run 1 of 3'
    has err '- it was not built to count blocks'
    same "$(cat out)" ''
    exits 2 ab --clock arena -i 'subject plain' 'TICKSLOT_CLOCK=pages subject plain'
    has err "'TICKSLOT_CLOCK=pages subject plain' logged on another clock"
    lacks err 'run 2 of'
    exits 2 record --clock arena -- sh -c 'subject plain; TICKSLOT_CLOCK= subject plain'
    exits 2 record --clock '' -- subject plain
    has err 'takes a name'
}

the_variable_asks_as_the_option_does() {
    export TICKSLOT_CLOCK=sundial
    exits 2 record -- subject plain
    has err 'no such clock'
    run record --clock arena -- subject plain
}

earlier_records_may_be_of_any_clock() {
    play plain
    run record --append -o log --clock arena -- subject plain
    has out 'bytes by the arena clock summed over 2 kernels'
}

# The flag is 0x40000. A container may forbid it, and that must be said.
addresses_are_fixed_on_an_exact_clock() {
    counts template 1000
    # shellcheck disable=SC2016 # for the inner shell
    run record --clock blocks -- sh -c 'cat /proc/self/personality >seen; cat template >>"$TICKSLOT_LOG"'
    [ $((0x$(cat seen) & 0x40000)) != 0 ] || has err 'address randomisation stays on'
    run record --clock arena -- sh -c 'cat /proc/self/personality >seen; subject plain'
    same "$(cat seen)" "$(cat /proc/self/personality)"
}

diff_judges_one_run_a_side() {
    counts old 100000
    counts new 101000
    exits 1 diff old new
    has out '100,000 +101,000 +\+1\.00% +more counted work +a$'
    has out '^Regression in: a \(more counted work\)$'
    has out 'taken to repeat'
    run diff --threshold 5 old new
    run diff --min-share 1 old new
    run diff --json old old
    is '.verdict, .threshold, has("repeated")' 'same 0.01 false'
}

ab_makes_two_runs_and_says_if_they_repeat() {
    make_compiler
    exits 1 ab --clock blocks --keep first 'sh compiler 100000 100000' 'sh compiler 102000 102000'
    has out '^2 old runs against 2 new runs'
    has out 'repeated exactly'
    run diff --json first/old.log first/old.log
    is '.repeated, .spread' 'true 0'
    exits 3 ab --clock blocks --keep second 'sh compiler 98000 100000' 'sh compiler 102000 102000'
    has out 'did not repeat: counts differ by up to 2% within'
    has out 'unproven +a$'
    has out '^Cannot judge: the counts differ from run to run'
    exits 3 diff --json second/old.log second/new.log
    is '.verdict, .repeated, .spread' 'unknown false 0.02'
}

check the_clock_reaches_the_program
check another_clock_is_an_error_at_the_first_run
check the_variable_asks_as_the_option_does
check earlier_records_may_be_of_any_clock
if [ -r /proc/self/personality ]; then check addresses_are_fixed_on_an_exact_clock; fi
check diff_judges_one_run_a_side
check ab_makes_two_runs_and_says_if_they_repeat
finish
