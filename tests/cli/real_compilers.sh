#!/bin/sh
# What real compilers do that leads a plain reading of the log to a wrong answer.
. tests/cli/common.sh

# RARE has a fixed cost, so over all kernels it looks the flattest; in the largest it is most of all.
a_quadratic_that_few_inputs_reach_ranks_first() {
    made_up 'for (i = 0; i < 400; i++) {
        n = int(i < 394 ? 10 + 190 * random() ^ 2 : 1000 * 1.7 ^ (i - 394))
        pass("RARE", jitter(20000 + n * n)); pass("LINEAR", jitter(900 * n))
        pass("SORT", jitter(100 * n * log(n)))
        kernel("k" i, 1, n)
    }' >log
    run scaling --json --by N log
    is '.rows[].timer' 'RARE SORT LINEAR'
    is '.rows[0].verdict' superlinear
    near '.rows[0].exponent' 1.85 2.1
    near '.rows[0].all.exponent' 0 0.9
    near '.rows[0].share' 0.5 0.9
    run scaling --by N log
    has out 'largest [0-9]+ .* 8[0-9]\.[0-9] +superlinear +rare$'
}

one_slow_kernel_at_the_large_end_is_no_quadratic() {
    made_up 'for (i = 0; i < 30; i++) {
        n = int(10 * 1.3 ^ i); pass("A", jitter(900 * n) * (i == 29 ? 4 : 1)); kernel("k" i, 1, n)
    }' >log
    run scaling --json --by N log
    is '.rows[0].verdict' linear
}

noise_at_the_large_end_makes_no_linear_pass_steep() {
    made_up 'split("0.8 0.98 0.92 1.2 1.25", noise, " "); for (i = 0; i < 60; i++) {
        n = int(i < 55 ? 10 + i : 1000 * 1.5 ^ (i - 55))
        pass("A", 900 * n * (i < 55 ? 1 : noise[i - 54])); kernel("k" i, 1, n)
    }' >log
    run scaling --json --by N log
    near '.rows[0].large_end.low' 1.03 1.12
    near '.rows[0].exponent' 0.98 1.03
    is '.rows[0].verdict' linear
}

# counts PASS COUNTERS prints a record of `main` that spends 10 ns in the pass.
counts() { made_up "pass(\"$1\", 10); kernel(\"main\", 1)" | sed "s/\"counters\":{/&$2/"; }

other_counters_neither_join_kernels_nor_part_stretches() {
    for both in '"SPILLS":1,"N":5' '"N":5,"SPILLS":1'; do
        { counts PARSE "$both" && counts PARSE '"N":7'; } >first
        { counts PARSE '"SPILLS":0,"N":7' && counts PARSE "$both"; } >last
        for log in first last; do
            run outliers --json "$log"
            is '.rows[].total_ns' '10 10'
        done
        { counts PARSE "$both" && counts EMIT '"SPILLS":2'; } >log
        run outliers --json log
        is '.rows[].total_ns' 20
    done
}

a_size_in_the_wrong_place_is_explained() {
    made_up 'pass("A", 10); kernel("", 1, 5)' >log
    run scaling --by N log
    has out 'size was counted outside named kernels'
    made_up 'pass("A", 10); kernel("f", 1, 0, text("outer", "a.c")); kernel("a.c", 1, 5)' >log
    run outliers --by N log
    has out 'inside ones with a size; --roll-up'
    run outliers --by N --roll-up log
    lacks out 'no size'
}

a_file_is_chosen_or_skipped_with_its_functions_when_rolled_up() {
    play files
    run outliers --json --roll-up --skip b.c log
    is '.rows[].kernel' a.c
    is '.rows[].total_ns' 845000
    run report --kernel a.c log
    has out '^Without the kernels inside these; --roll-up'
    run report --kernel a.c --roll-up log
    lacks out Without
}

two_stretches_make_one_kernel() {
    play files
    run scaling --json --by SIZE log
    is '.tables[0].kernels' 6
    is '.rows[] | select(.timer == "EMIT").exponent' 1
    is '.tables[0].no_size_ns' 10000
    run scaling --by SIZE log
    has out '10.0 us \(0.4% of the time\) had no size'
    run show --json main log
    is '.kernels[].outer' 'b.c a.c'
    is '.kernels[].wall_ns' '80000 40000'
    is '.kernels[].records' '2 2'
}

a_name_alone_joins_nothing() {
    made_up 'pass("PARSE", 10); kernel("main", 1, 5); pass("EMIT", 20); kernel("main", 2)' >log
    run outliers --json log
    is '.rows[].total_ns' '20 10'
    made_up 'pass("PARSE", 40); kernel("main", 1, 0, text("process", "another with that pid"))' >>log
    run outliers --json log
    is '.rows[].total_ns' '40 20 10'
}

records_with_sizes_of_their_own_stay_apart() {
    for order in 'P1 E1 P2 E2' 'P1 P2 E1 E2' 'E1 P1 E2 P2'; do
        made_up "split(\"$order\", steps, \" \")"'
            for (i = 1; i <= 4; i++) {
                n = substr(steps[i], 2); parsing = steps[i] ~ /P/
                pass(parsing ? "PARSE" : "EMIT", (parsing ? 100 : 10) * n)
                kernel("overloaded", 1, parsing * n)
            }' >log
        run show --json --by N overloaded log
        is '.kernels[].wall_ns' '220 110'
    done
}

stretches_join_inside_an_outer_kernel_that_is_in_stretches() {
    made_up 'for (i = 0; i < 2; i++) {
        pass("A", 10); kernel("f", 1, 0, key("seq", 2 * i + 2) text("outer", "a.c") key("outer_seq", 2 * i + 1))
        pass("A", 1); kernel("a.c", 1, 0, key("seq", 2 * i + 1))
    }' >log
    run outliers --json log
    is '.rows[].total_ns' '20 2'
}

inner_kernels_roll_up_and_count_once() {
    play files
    run outliers --json --roll-up log
    is '.rows[].kernel' 'b.c a.c'
    is '.rows[].total_ns' '1685000 845000'
    for option in --roll-up --flat; do
        run report --json "$option" log
        is '.tables[0].wall_ns' 2530000
        is '.rows[].self_ns' '1890000 640000'
    done
    run show --json a.c log
    is '.kernels[0].wall_ns' 5000
    run show --json --roll-up a.c log
    is '.kernels[0].wall_ns' 845000
    is '.kernels[0].counters.SIZE' 210
}

a_waiting_driver_is_shown_apart() {
    play driver "$1"
    run report --json log
    is '.rows[].timer' 'PARSE EMIT'
    is '.spawners.rows[].timer' WAIT
    run report log
    has out '^Apart: processes that spawned others'
    run outliers --json log
    is '.rows[].kernel' f
    run report --json --with-spawners log
    is '.rows[0].timer' WAIT
}

a_driver_is_known_by_its_childrens_time_or_by_their_parent() {
    made_up 'pass("WAIT", 50); kernel("a.c", 1, 0, key("children_ns", 9)); pass("PARSE", 40); kernel("f", 2)' >waited
    made_up 'pass("WAIT", 50); kernel("a.c", 1); pass("PARSE", 40); kernel("f", 2, 0, key("ppid", 1))' >named
    for log in waited named; do
        run report --json "$log"
        is '.rows[].timer' PARSE
    done
}

a_pid_from_another_machine_or_time_is_no_parent() {
    made_up 'clock = key("scope_ps", 1) ",\"start_ns\":"
        pass("A", 50); kernel("a", 1, 0, text("host", "x") clock "1000000000")
        pass("A", 50); kernel("b", 2, 0, text("host", "y") key("ppid", 1) clock "1000000000")
        pass("A", 50); kernel("c", 3, 0, text("host", "x") key("ppid", 1) clock "9000000000")' >log
    run report --json log
    is '.rows[0].self_ns' 150
}

a_parent_that_compiles_beside_its_workers_counts_with_them() {
    play workers
    run report --json log
    is '.tables[0].kernels' 4
}

a_log_of_spawners_only_is_still_reported() {
    made_up 'pass("A", 50); kernel("a", 1, 0, key("children_ns", 9))' >log
    run outliers --json log
    is '.rows[].kernel' a
    run report log
    has out 'Every process here spawned others'
}

unnamed_time_is_summed_but_never_ranked() {
    made_up 'pass("A", 9000); kernel("", 1); pass("A", 10); kernel("k", 1)' >log
    run outliers --json log
    is '.rows[].kernel' k
    run report --json log
    is '.rows[0].self_ns' 9010
    is '.rows[0].kernel' k
}

one_off_set_up_shows_in_an_outliers_place() {
    play set-up
    run outliers --json --by SIZE log
    is '.rows[].kernel' shader1
    is '.rows[0].place' 1
    near '.rows[0].excess_ns' 4990000 5010000
    run outliers --by SIZE log
    has out ' first .* Parse +shader1$'
    has out 'one-off set-up'
}

unfinished_kernels_are_marked() {
    play unfinished
    for command in report 'show cut' outliers; do
        # shellcheck disable=SC2086
        run $command log
        has out 'cut \(unfinished\)'
        lacks out 'done \(unfinished\)'
    done
}

timers_too_short_to_trust_are_marked() {
    made_up 'for (n = 1; n < 9; n++) {
        pass("BRIEF", 100); pass("LONG", 9000 * n); kernel("k" n, 1, n, key("scope_ps", 25000))
    }' >log
    for command in report 'show k1' 'scaling --by N'; do
        # shellcheck disable=SC2086
        run $command log
        has out 'brief ~'
        has out '^~ too short to trust'
        lacks out 'long ~'
    done
}

stretches_that_do_not_pair_up_join_the_latest_size() {
    made_up 'split("0 1 0 0 2", sizes, " "); for (i = 1; i <= 5; i++) { pass("A", 10 ^ i); kernel("f", 1, sizes[i]) }' >log
    run outliers --json log
    is '.rows[].total_ns' '100000 11110'
}

nesting_is_known_by_name_where_there_is_no_sequence() {
    made_up 'pass("A", 10); kernel("f", 1, 2, text("outer", "a.c")); pass("A", 1); kernel("a.c", 1)
        pass("A", 500); kernel("f", 1, 0, text("outer", "killed.c"))' >log
    run outliers --json --roll-up log
    is '.rows[].kernel' 'f a.c'
    is '.rows[].total_ns' '500 11'
}

a_parent_is_found_among_the_holders_of_its_pid() {
    made_up 'for (second = 10; second <= 50; second += 20) {
        clock = key("scope_ps", 1) key("start_ns", second "000000000")
        pass("P" second, 50); kernel("", 1, 0, text("process", second) clock)
        if (second == 30) { pass("CHILD", 40); kernel("f", 2, 0, key("ppid", 1) clock) }
    }' >log
    run report --json log
    is '.spawners.rows[].timer' P30
}

check a_quadratic_that_few_inputs_reach_ranks_first
check one_slow_kernel_at_the_large_end_is_no_quadratic
check noise_at_the_large_end_makes_no_linear_pass_steep
check other_counters_neither_join_kernels_nor_part_stretches
check a_size_in_the_wrong_place_is_explained
check a_file_is_chosen_or_skipped_with_its_functions_when_rolled_up
check two_stretches_make_one_kernel
check a_name_alone_joins_nothing
check records_with_sizes_of_their_own_stay_apart
check stretches_join_inside_an_outer_kernel_that_is_in_stretches
check inner_kernels_roll_up_and_count_once
check a_waiting_driver_is_shown_apart 0
check a_waiting_driver_is_shown_apart 1
check a_driver_is_known_by_its_childrens_time_or_by_their_parent
check a_pid_from_another_machine_or_time_is_no_parent
check a_parent_that_compiles_beside_its_workers_counts_with_them
check a_log_of_spawners_only_is_still_reported
check unnamed_time_is_summed_but_never_ranked
check one_off_set_up_shows_in_an_outliers_place
check unfinished_kernels_are_marked
check timers_too_short_to_trust_are_marked
check stretches_that_do_not_pair_up_join_the_latest_size
check nesting_is_known_by_name_where_there_is_no_sequence
check a_parent_is_found_among_the_holders_of_its_pid
finish
