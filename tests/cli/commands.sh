#!/bin/sh
# What each command prints for a sound log.
. tests/cli/common.sh

report_has_a_row_a_timer_largest_self_time_first() {
    play plain
    run report --json log
    is '.rows[].timer' 'PARSE FOLD EMIT OPTIMISE'
    is '.rows[].self_ns' '1100000 400000 50000 20000'
    is '.rows[].total_ns' '1100000 400000 50000 420000'
    is '.rows[].calls' '2 2 1 1'
    is '.tables[0].wall_ns' 1577000
    is '.tables[0].unaccounted_ns' 7000
    is '.tables[0].counters.SIZE' 110
}

report_gives_each_timers_spread() {
    made_up 'for (n = 1; n <= 20; n++) { pass("A", n * 10); kernel("k" n, 1) }' >log
    run report --json log
    is '.rows[0] | .median_ns, .p95_ns, .worst_ns, .kernel' '105 190 200 k20'
}

report_is_a_tree_unless_flat() {
    play plain
    run report log
    has out '^1.577 ms summed over 2 kernels in 1 process$'
    has out ' 400.0 us +25.4 +2    Fold$'
    has out '^Size: 110$'
    run report --flat log
    has out '1.100 ms +69.8 +1.100 ms +2 +550.0 us +1.000 ms +1.000 ms +Parse +large$'
    has out '^Size: 110$'
}

filters_choose_kernels_and_timers() {
    play plain
    run report --json --kernel 's*' log
    is '.rows[].self_ns' '100000 50000'
    run report --json --skip small --timer Fold --timer 'PAR*' log
    is '.rows[].self_ns' '1000000 400000'
    run outliers --json --timer EMIT log
    is '.rows[].kernel' small
    run export folded --timer OPTIMISE log
    same "$(cat out)" "$(printf 'Optimise 20000\nOptimise;Fold 400000')"
}

a_filter_that_matches_nothing_offers_what_there_is() {
    play plain
    exits 2 report --kernel huge log
    has err "no kernel matches 'huge'; the log has small, large"
    exits 2 report --timer X log
    has err 'PARSE, EMIT'
    exits 2 scaling --by LINES log
    has err "no counter matches 'LINES'; the log has SIZE"
    exits 2 report --table X log
    has err 'no table matches'
    exits 2 report --skip '*' log
    has err 'the filters leave no kernel'
}

logs_come_from_several_files_or_standard_input() {
    play plain
    mv log first
    play plain
    run report --json first - <log
    is '.rows[0].self_ns' 2200000
    is '.tables[0].processes' 2
}

show_prints_what_the_library_prints() {
    TICKSLOT_PRINT=kernels TICKSLOT_FOCUS=large play plain 2>expected
    run show large log
    same "$(sed '$d' out)" "$(cat expected)"
    run show --json large log
    is '.rows[].timer' 'PARSE FOLD OPTIMISE'
    is '.rows[].kernel' 'large large large'
    is '.kernels[] | .wall_ns, .unaccounted_ns' '1427000 7000'
}

show_takes_a_name_before_a_glob() {
    made_up 'pass("A", 1); kernel("f<T*>", 1); pass("A", 2); kernel("f<Two>", 1)' >log
    run show --json 'f<T*>' log
    is '.rows[].kernel' 'f<T*>'
    run show --json 'f*' log
    is '.rows[].kernel' 'f<Two> f<T*>'
    run show --top 1 'f*' log
    has out 'slowest 1 of 2'
}

outliers_ranks_by_time_and_names_the_pass() {
    play plain 5000
    run outliers --json log
    is '.rows[].kernel' 'small large'
    is '.rows[].timer' 'EMIT PARSE'
    is '.rows[].total_ns' '5150000 1427000'
}

scaling_finds_each_exponent() {
    made_up 'for (i = 0; i < 100; i++) {
        n = int(10 * 1.05 ^ i)
        pass("FIXED", jitter(9000)); pass("LINEAR", jitter(900 * n)); pass("SQUARE", jitter(n * n))
        kernel("k" i, 1, n)
    }' >log
    run scaling --json --by n log
    is '.rows[].timer' 'SQUARE LINEAR FIXED'
    is '.rows[].verdict' 'superlinear linear sublinear'
    near '.rows[0].exponent' 1.97 2.03
    near '.rows[0].low' 1.95 2
    near '.rows[0].high' 2 2.05
    near '.rows[1].exponent' 0.97 1.03
    near '.rows[2].exponent' -0.03 0.03
}

scaling_says_when_sizes_span_too_little() {
    made_up 'for (n = 100; n < 150; n++) { pass("A", n * n); kernel("k" n, 1, n) }' >log
    run scaling --by N log
    has out 'span too little to tell'
    run scaling --json --by N log
    is '.rows[0].exponent' null
    is '.rows[0].verdict' unknown
}

tables_are_never_added_up() {
    play two-tables
    run report --json log
    is '.tables[].wall_ns' '100000 100000'
    is '.rows[] | select(.timer == "PARSE").self_ns' '100000 70000'
    run report log
    has out '^Table library$'
    lacks out '200.0 us'
    run export folded log
    has out '^library;PARSE 100000$'
    run report --json --table library log
    is '.rows[].self_ns' 100000
}

exports_add_up_to_the_wall_time() {
    play plain
    run export csv -o sheet.csv log
    has sheet.csv '^kernel,timer,label,calls,total_ns,self_ns,.*,counter:SIZE$'
    has sheet.csv '^large,FOLD,Fold,2,400000,400000,.*,100$'
    same "$(awk -F, 'NR > 1 { sum += $6 } END { print sum }' sheet.csv)" 1577000
    run export folded log
    same "$(awk '{ sum += $NF } END { print sum }' out)" 1577000
}

# inferno trims each line, and drops it if it then begins with "# ".
no_folded_stack_looks_like_a_comment() {
    for label in '# of spills' '#' '\u00a0# x' '#include' 'c# parser'; do
        made_up 'pass("LABEL", 100); kernel("k", 1)' | jq -c ".timers[0] |= (.id = \"$label\" | .label = .id)"
    done >log
    run export folded log
    for frame in '#_of spills' '#_' '[^#]+#_x' '#include' 'c# parser'; do has out "^$frame 100\$"; done
}

every_command_takes_a_record_with_only_the_fixed_keys() {
    made_up 'pass("OUTER", 100, 900); pass("INNER", 800); kernel("k", 1, 5)' >log
    echo '{"v":1,"kernel":null,"pid":2,"wall_ns":0}' >>log
    for command in report 'show k' outliers 'outliers --by N' 'scaling --by N' 'export csv' 'export folded'; do
        # shellcheck disable=SC2086
        run $command log
        lacks out 'nan|inf|\(null\)'
        lacks err .
    done
    run html -o page.html log
    run show k log
    has out '900 ns +100 ns .* outer$'
    exits 3 diff log log
}

each_command_has_help_with_an_example() {
    sed 's/\\-/-/g' "$ROOT/docs/man/tickslot.1" >manual
    for command in report show outliers scaling hotspots diff history record ab import overview html export; do
        run "$command" --help
        has out "^  tickslot $command "
        grep -o -- '--[a-z][a-z-]*' out >options
        while read -r option; do has manual "$option([^a-z-]|\$)"; done <options
        run --help
        has out "^  $command "
    done
}

mistakes_exit_with_2() {
    play plain
    for mistake in '' nonsense log report 'report --nonsense log' 'report --top 0 log' 'report -k' \
        'report missing' 'report .' 'scaling log' 'show log' 'export xml log' 'diff log' 'diff - -' \
        'diff log log log' 'diff --threshold x log log' 'html -o no/page log' 'html -o log log' \
        'html -o /dev/full log' 'ab true' record; do
        # shellcheck disable=SC2086
        exits 2 $mistake
        has err .
        lacks out .
    done
}

colour_is_only_for_a_terminal() {
    play plain
    escape=$(printf '\033')
    TERM=xterm script -qec 'tickslot report log' /dev/null >out
    has out "$escape"
    TERM=xterm NO_COLOR=1 script -qec 'tickslot report log' /dev/null >out
    has out Parse
    lacks out "$escape\[[0-9;]*m"
    TERM=dumb script -qec 'tickslot report log' /dev/null >out
    lacks out "$escape"
    refuses script -qec 'tickslot html log' /dev/null >out
    has out 'needs -o FILE'
    TERM=xterm run report log
    lacks out "$escape"
}

without_simdjson_make_says_what_it_left_out() {
    make -n -C "$ROOT" BUILD="$PWD/build" PKG_CONFIG=false all >out
    has out 'left out the tickslot command'
    has out 'libtickslot\.a'
    lacks out 'src/cli/'
}

a_report_says_how_its_kernels_came_about() {
    run report --flat "$ROOT/tests/cli/format-1.log"
    for line in '^Fault: 1 unmatched \(a stop' '^Outside named kernels: 235.4 us' '^1 kernel unfinished' \
        '^6 kernels joined' '^6 kernels inside others' '223.5 us .* Wait for the child' ' g in b.c$'; do
        has out "$line"
    done
    run report --timer Fold --top 1 "$ROOT/tests/cli/format-1.log"
    has out '^  400.0 us  large$'
    lacks out 'unaccounted|faulty'
}

show_says_where_a_kernel_stands() {
    play files
    play driver 1
    run show a.c log
    has out '^Without the 3 kernels inside it'
    run show main log
    has out ', inside b.c$'
    has out '^Joined from 2 records'
    run show f.c log
    has out '^A process that ran children'
    run show --roll-up --timer EMIT b.c log
    has out '^kernel b.c: 1.260 ms'
    has out 'the whole kernel took 1.685 ms'
    lacks out Parse
}

rankings_keep_to_tables_and_say_what_they_leave_out() {
    play two-tables
    play driver 1
    play set-up
    for command in outliers 'outliers --by SIZE' 'scaling --by SIZE'; do
        # shellcheck disable=SC2086
        run $command log
        has out '^Table library$'
        has out '^Table timers: A process that ran children'
    done
    run scaling --json --by SIZE log
    is '.tables[].kernels' '0 22'
    is '.tables[0].no_size_ns' 100000
    run outliers --top 2 log
    has out '^And 21 more'
}

outliers_blames_rare_passes_and_unaccounted_time() {
    made_up 'for (n = 1; n <= 30; n++) {
        pass("A", 1000 * n); if (n == 4) pass("RETRY", 90000); wall += n == 9 ? 50000 : 100
        kernel("k" n, 1, n)
    }' >log
    run outliers --by N log
    has out '90.0 us +rare +retry +k4$'
    has out '50.0 us +500x +\(unaccounted\) +k9$'
    run outliers --json --by N --timer A log
    is '.rows[].kernel' ''
    run scaling --by N log
    has out 'too few .* unknown +retry$'
}

scaling_ranks_only_what_it_can_tell() {
    made_up 'for (i = 0; i < 8; i++) {
        n = 10 * 1.3 ^ i
        pass("WILD", n * n * (i % 2 ? 30 : 1)); pass("ALMOST", n ^ 1.3 * (i % 3 ? 1 : 1.35) * 100)
        pass("STEADY", 900 * n); kernel("k" i, 1, n)
    }' >log
    run scaling --json --by N log
    is '.rows[].timer' 'ALMOST STEADY WILD'
    is '.rows[].verdict' 'unknown linear unknown'
    is '.rows[2].exponent' null
    run scaling --by N --kernel 'k[07]' log
    has out 'too few kernels'
}

repeated_and_empty_labels_give_way_to_ids() {
    made_up 'pass("aB", 3); pass("Ab", 2); pass("C", 1); kernel("k", 1)' | sed 's/"label":"c"/"label":""/' >log
    run report --json log
    is '.rows[].label' 'aB Ab C'
}

wide_characters_keep_columns_in_line() {
    made_up 'pass("日本語の", 2); kernel("one", 1); pass("ABCDEF", 1); kernel("two", 1)' >log
    run outliers log
    has out '日本語の  one$'
    has out 'abcdef    two$'
}

exports_keep_tables_and_faults_apart() {
    run export csv --timer PARSE --timer WAIT -o - "$ROOT/tests/cli/format-1.log"
    has out ',counter:timers:SIZE,counter:timers:BALANCE,fault:timers:unmatched$'
    has out '^cut,PARSE,Parse,1,40000,40000,timers,,subject,fixture,4382,20,1,0,,,$'
    has out '^,WAIT,.*,4383,,0,0,,,$'
    lacks out 'EMIT|unaccounted'
    run export folded "$ROOT/tests/cli/format-1.log"
    has out '^timers;Wait for the child 223471$'
}

the_page_holds_the_figures_as_json() {
    play files
    play unfinished
    run html --by SIZE log
    page_data out
    is .by SIZE
    is '.sections[0].listed[] | select(.name == "main") | .outer, .counts' 'b.c [0,20] a.c [0,10]'
    is '.sections[0] | .listed[.unfinished[]].name' cut
}

there_is_help_and_a_version() {
    run help diff
    has out '^usage: tickslot diff'
    run -h
    has out '^usage: tickslot COMMAND'
    run --version
    has out '^tickslot [0-9]+\.[0-9]+\.[0-9]+$'
}

a_bad_option_is_named() {
    for case in '-z:no option -z' '--flat:no option --flat' '--top=1x:1x' '--top=99999999999999999999:9999' \
        '--threshold=-1:percentage' '--threshold=5x:5x' '--threshold=inf:inf'; do
        exits 2 diff "${case%%:*}" old new
        has err "${case#*:}"
    done
}

an_offer_of_names_is_cut_short() {
    play set-up
    exits 2 show shader log
    has err 'shader12, \.\.\.$'
    echo '{"v":1,"kernel":null,"pid":1,"wall_ns":5,"faults":{"clock":1}}' >log
    exits 2 scaling --by clock log
    has err 'the log has none$'
    run outliers log
    has out '^No kernel has a name'
}

a_size_may_be_named_by_its_label() {
    play set-up
    sed 's/"SIZE":"Size"/"SIZE":"Lines of code"/' log >labelled
    run scaling --json --by 'lines of code' labelled
    is '.tables[0].kernels' 20
}

filters_that_leave_nothing_say_so() {
    made_up 'pass("A", 5); kernel("k", 1, 0, text("table", "t") key("tags", "{\"a\":\"b\"}"))
        pass("A", 5); kernel("", 1, 0, text("table", "t"))' >log
    exits 2 report --table t --kernel j log
    has err "kernel.*'j'"
    exits 2 report --kernel k --skip k log
    has err 'the filters leave no kernel'
    exits 2 report --kernel j --where a=b log
    has err 'the filters leave no kernel'
}

mistaken_arguments_are_named() {
    made_up 'pass("A", 5); kernel("k", 1)' >log
    exits 2 report --json=yes log
    has err 'no option --json=yes'
    exits 2 report --rename =x log
    has err 'REGEX=TEXT'
    exits 2 diff - - <log
    has err 'only one side'
    : >empty
    exits 2 report --clock cpu empty
    has err empty
    lacks err 'the logs have'
}

an_earlier_output_is_replaced() {
    made_up 'pass("A", 5); kernel("k", 1)' >log
    echo earlier >stacks
    run export folded -o stacks log
    same "$(cat stacks)" "$(tickslot export folded log)"
    exits 2 export folded -o stacks absent
    has err 'absent.*No such file'
    has stacks ' 5$'
}

a_backslash_before_no_group_is_text() {
    made_up 'pass("A", 5); kernel("k", 1)' >log
    run outliers --json --rename 'k=a\0\z' log
    is '.rows[].kernel' 'a\0\z'
}

unfinished_kernels_past_the_top_are_counted() {
    made_up 'for (i = 1; i <= 3; i++) { pass("A", 5); kernel("k" i, 1, 0, key("unfinished", "true")) }' >log
    run outliers --top 1 log
    has out '3 kernels did not finish'
    has out 'And 2 more; see --top'
}

a_shown_kernel_names_its_group() {
    made_up 'pass("A", 5); kernel("k", 1, 0, key("tags", "{\"a\":\"b\"}"))' >log
    run show k --json --group-by a log
    is '.kernels[].group' b
}

scopes_too_short_for_the_clock_are_marked() {
    made_up 'for (i = 1; i <= 9; i++) { pass("A", i < 9 ? 1000 : 9000); kernel("k" i, 1, 100, key("scope_ps", 50000)) }' |
        sed 's/"calls":1,/"calls":1000,/' >log
    run html -o - log
    has out '"pass_marks": ?8'
    run outliers log
    has out 'too short'
    exits 3 diff log log
    has out 'too short'
}

a_diff_tells_what_only_one_side_has() {
    made_up 'pass("A", 5); kernel("k", 1, 0, key("peak_kib", 900))' >old
    made_up 'pass("A", 5); kernel("k", 1); pass("A", 5); kernel("j", 1)' >new
    exits 3 diff old new
    has out 'Not compared: 1 new kernel and 0 gone'
    lacks out 'emory'
    exits 3 diff new old
    has out 'Not compared: 0 new kernels and 1 gone'
    exits 3 diff --json - new <old
    lacks out '900|921600'
}

repeated_runs_are_told_to_scaling() {
    made_up 'for (r = 1; r <= 2; r++) for (i = 1; i <= 9; i++) {
        pass("A", 1e6 * 2 ^ i); kernel("k" i, r, 2 ^ i, text("run", r)) }' >log
    run scaling --by N log
    has out "each pass's fastest counts"
}

an_empty_run_is_not_blamed_on_timers_that_are_on() {
    for off in '' 0; do
        export TICKSLOT_OFF="$off" TICKSLOT_CLOCK=
        exits 2 record -o log -- true
        has err 'nothing was logged'
        lacks err TICKSLOT_OFF
    done
}

check report_has_a_row_a_timer_largest_self_time_first
check report_gives_each_timers_spread
check report_is_a_tree_unless_flat
check filters_choose_kernels_and_timers
check a_filter_that_matches_nothing_offers_what_there_is
check logs_come_from_several_files_or_standard_input
check show_prints_what_the_library_prints
check show_takes_a_name_before_a_glob
check outliers_ranks_by_time_and_names_the_pass
check scaling_finds_each_exponent
check scaling_says_when_sizes_span_too_little
check tables_are_never_added_up
check exports_add_up_to_the_wall_time
check no_folded_stack_looks_like_a_comment
check every_command_takes_a_record_with_only_the_fixed_keys
check each_command_has_help_with_an_example
check mistakes_exit_with_2
check colour_is_only_for_a_terminal
check without_simdjson_make_says_what_it_left_out
check a_report_says_how_its_kernels_came_about
check show_says_where_a_kernel_stands
check rankings_keep_to_tables_and_say_what_they_leave_out
check outliers_blames_rare_passes_and_unaccounted_time
check scaling_ranks_only_what_it_can_tell
check repeated_and_empty_labels_give_way_to_ids
check wide_characters_keep_columns_in_line
check exports_keep_tables_and_faults_apart
check the_page_holds_the_figures_as_json
check there_is_help_and_a_version
check a_bad_option_is_named
check an_offer_of_names_is_cut_short
check a_size_may_be_named_by_its_label
check filters_that_leave_nothing_say_so
check mistaken_arguments_are_named
check an_earlier_output_is_replaced
check a_backslash_before_no_group_is_text
check unfinished_kernels_past_the_top_are_counted
check a_shown_kernel_names_its_group
check scopes_too_short_for_the_clock_are_marked
check a_diff_tells_what_only_one_side_has
check repeated_runs_are_told_to_scaling
check an_empty_run_is_not_blamed_on_timers_that_are_on
finish
