#!/bin/sh
# What diff takes for a run, what it compares, and what it concludes. simulation.c has its error rates.
. tests/cli/common.sh

# runs COUNT FACTOR [AWK]: named runs of five kernels, with B slowed by FACTOR. AWK ends each run.
runs() {
    made_up "seed += $2 * 1000; for (r = 1; r <= $1; r++) {
        for (k = 1; k <= 5; k++) {
            pass(\"A\", jitter(8000 * k)); pass(\"B\", jitter(1000 * k) * $2)
            kernel(\"k\" k, r, k, text(\"run\", r))
        }
        ${3:-}
    }"
}

the_exit_status_gives_the_verdict() {
    runs 10 1 >old
    runs 10 1.3 >new
    exits 1 diff --json old new
    is '.rows[].timer' 'B A'
    is '.rows[].verdict' 'regression same'
    near '.rows[0].change' 0.25 0.35
    exits 1 diff old new
    has out '^Regression in: b($|;)'
    exits 0 diff --json new old
    is '.rows[].verdict' 'improvement same'
    exits 0 diff --json old old
    is '.rows[].verdict' 'same same'
}

changes_under_the_threshold_are_ignored() {
    runs 10 1 >old
    runs 10 1.3 >new
    exits 0 diff --threshold 40 old new
    exits 1 diff --threshold 20% old new
}

one_run_a_side_shows_the_change_and_cannot_judge() {
    runs 1 1 >old
    runs 1 3 >new
    exits 3 diff old new
    has out '\+(19|20)[0-9]\.[0-9]% +unknown +b$'
    has out '^Cannot judge: with one run'
    exits 3 diff --json old new
    is '.rows[].verdict' 'unknown unknown'
}

# The second make is 20% slower throughout, as a busy machine would be.
the_processes_of_one_make_are_one_run() {
    for factor in 1 1.2; do
        made_up "for (p = 1; p <= 100; p++) {
            pass(\"A\", jitter(9000) * $factor); kernel(\"main\", p, $1)
            if (p > 3 && $2) { pass(\"A\", jitter(9000) * $factor); kernel(\"f\" p, p) }
        }" >"log$factor"
    done
    exits 3 diff --json log1 log1.2
    is .old_runs 1
    near '.rows[0].change' 0.18 0.22
}

processes_that_compile_the_same_kernels_are_repeats() {
    for factor in 1 1.3; do
        made_up "for (r = 0; r < 6; r++) for (p = 1; p <= 20; p++) {
            pass(\"A\", jitter(9000) * $factor); kernel(\"f\" p, 100 * r + p)
        }" >"log$factor"
    done
    exits 1 diff --json log1 log1.3
    is .old_runs 6
}

repeats_within_a_process_are_one_run() {
    for factor in 1 1.3; do
        made_up "for (r = 0; r < 50; r++) { pass(\"A\", jitter(9000) * $factor); kernel(\"k\", 1, 5) }" >"log$factor"
    done
    exits 3 diff log1 log1.3
}

new_and_gone_kernels_are_listed_and_not_compared() {
    runs 10 1 'pass("A", 5000); kernel("removed", r, 1, text("run", r))' >old
    runs 10 1.001 'pass("A", 900000); kernel("added", r, 1, text("run", r))' >new
    exits 0 diff --json old new
    is '.rows[].verdict' 'same same'
    is '.unmatched[].kernel' 'added removed'
    is '.unmatched[].presence' 'new gone'
    exits 0 diff old new
    has out '1 new kernel and 1 gone'
}

one_more_holder_of_a_name_is_no_regression() {
    runs 10 1 >old
    runs 10 1.001 'pass("A", 900000); kernel("k1", 100 + r, 1, text("run", r))' >new
    exits 0 diff --json old new
    is .uneven_kernels 1
}

a_run_that_died_early_is_left_out() {
    runs 10 1 >old
    runs 10 1.3 | sed '7,10d' >new
    exits 1 diff --json old new
    is .new_runs 9
    is .uneven_kernels 0
}

a_single_slow_kernel_is_a_regression() {
    for factor in 1 3; do
        made_up "for (r = 1; r <= 10; r++) for (k = 1; k <= 300; k++) {
            pass(\"A\", jitter(9000)); pass(\"B\", jitter(9000) * (k == 7 ? $factor : 1)); kernel(\"k\" k, r)
        }" >"log$factor"
    done
    exits 1 diff --json log1 log3
    is '.rows[].verdict' 'same same'
    is '.kernels[] | select(.verdict == "regression").kernel' k7
    is '.kernels[0].timer' B
}

moving_time_between_timers_is_no_regression() {
    made_up 'for (r = 1; r <= 10; r++) { pass("OUTER", 1000, 9000); pass("INNER", 8000); kernel("k", r) }' >old
    made_up 'for (r = 1; r <= 10; r++) { pass("OUTER", 9000); kernel("k", r) }' >new
    exits 0 diff --json old new
    is '.rows[] | select(.timer == "OUTER").verdict' same
    is '.rows[] | select(.timer == "INNER").presence' gone
    is '.rows[] | select(.timer == "INNER").verdict' unknown
}

a_costly_new_timer_shows_in_the_whole() {
    made_up 'for (r = 1; r <= 10; r++) { pass("A", jitter(9000)); kernel("", r, 0, text("run", r)) }' >old
    made_up 'for (r = 1; r <= 10; r++) { pass("A", jitter(9000)); pass("B", 5000); kernel("", r, 0, text("run", r)) }' >new
    exits 1 diff --json old new
    is '.tables[0].verdict' regression
    is '.rows[] | select(.timer == "B").presence' new
}

a_timer_too_short_to_trust_is_not_judged() {
    for ns in 100 200; do
        made_up "for (r = 1; r <= 10; r++) {
            pass(\"A\", 90000); pass(\"BRIEF\", $ns); kernel(\"k\", r, 0, key(\"scope_ps\", 25000))
        }" >"log$ns"
    done
    exits 0 diff --json log100 log200
    is '.rows[] | select(.timer == "BRIEF").verdict' unknown
}

sides_with_nothing_in_common_cannot_be_judged() {
    runs 10 1 >old
    sed 's/"kernel":"/&other\//' old >new
    exits 3 diff old new
    has out 'no kernel in common'
}

a_side_may_be_several_logs() {
    runs 10 1 | split -l 5 - old.
    runs 10 1.3 >new
    exits 1 diff --json old.* vs - <new
    is .old_runs 10
}

the_text_names_what_changed() {
    for factor in 1 2; do
        made_up "for (r = 1; r <= 10; r++) for (k = 1; k <= 8; k++) {
            pass(\"A\", jitter(9000) * $factor); pass(\"B\", jitter(1000) * $factor); kernel(\"k\" k, r)
        }" >"log$factor"
    done
    exits 1 diff log1 log2
    has out '^Regression in: the time as a whole; 2 timers; 8 kernels$'
    has out ' regression +a +k[1-8]$'
    has out '^And 3 other kernels'
    exits 0 diff --timer B log2 log1
    has out ' improvement +\(these timers\)$'
    has out ' improvement +b +k[1-8]$'
    has out '^No regression. Improvement in: the time as a whole; b; 8 kernels$'
}

top_cuts_the_kernels_short_and_never_the_timers() {
    runs 10 1 >log
    run diff --json --top 1 log log
    is '.kernels | length' 1
    is '.rows | length' 2
}

weak_evidence_is_called_weak() {
    runs 2 1 >few
    run diff few few
    has out '^So few runs'
    made_up 'for (r = 1; r <= 6; r++) { pass("A", 1000 * r); kernel("k", r) }' >noisy
    run diff noisy noisy
    has out '^The noise was large'
    runs 10 1 >steady
    run diff steady steady
    lacks out '^So few runs|^The noise was large'
}

the_text_says_what_was_not_compared() {
    runs 10 1 'pass("A", 5000); kernel("", r, 0, text("run", r)); pass("A", 5); kernel("cut", r, 0, text("run", r))' >old
    runs 10 1 'pass("A", 900000); kernel("", r, 0, text("run", r)); pass("C", 5)
        kernel("cut", r, 0, text("run", r) key("unfinished", "true"))' | sed '1,3d' >new
    run diff old new
    has out '^Not compared: 1 kernel that some runs lack'
    has out '^Not compared: the time outside named kernels'
    has out '^Not compared: 1 new process that made up no whole run'
    has out ' new +c$'
}

a_process_that_lost_a_record_is_no_repeat() {
    runs 10 1 | sed 's/,"run":"[0-9]*"//' >old
    sed 3d old >new
    run diff --json old new
    is .new_runs 9
}

tables_and_spawners_stay_out_of_each_others_sums() {
    for run in 1 2 3; do
        TICKSLOT_RUN=$run play two-tables
        TICKSLOT_RUN=$run play driver 1
    done
    # An unfinished kernel would be left out whether or not it waited.
    sed -i 's/"unfinished":true,//' log
    run diff --json --with-spawners log log
    is '.kernels[].kernel' 'both both f f.c'
    run diff --json log log
    is '.tables[] | select(.table == "timers").total_ns' 1100000
    is '.tables[] | select(.table == "library").total_ns' 100000
    is '.kernels[].kernel' 'both both f'
    run diff log log
    has out ' library: PARSE$'
}

check the_exit_status_gives_the_verdict
check changes_under_the_threshold_are_ignored
check one_run_a_side_shows_the_change_and_cannot_judge
check the_processes_of_one_make_are_one_run 0 1
check the_processes_of_one_make_are_one_run p 0
check the_processes_of_one_make_are_one_run 0 'p > 80'
check processes_that_compile_the_same_kernels_are_repeats
check repeats_within_a_process_are_one_run
check new_and_gone_kernels_are_listed_and_not_compared
check one_more_holder_of_a_name_is_no_regression
check a_run_that_died_early_is_left_out
check a_single_slow_kernel_is_a_regression
check moving_time_between_timers_is_no_regression
check a_costly_new_timer_shows_in_the_whole
check a_timer_too_short_to_trust_is_not_judged
check sides_with_nothing_in_common_cannot_be_judged
check a_side_may_be_several_logs
check the_text_names_what_changed
check top_cuts_the_kernels_short_and_never_the_timers
check weak_evidence_is_called_weak
check the_text_says_what_was_not_compared
check a_process_that_lost_a_record_is_no_repeat
check tables_and_spawners_stay_out_of_each_others_sums
finish
