#!/bin/sh
# Logs as they come: damaged, saved by other tools, mistaken, oddly named, and from format 1.
. tests/cli/common.sh

reads_as_the_clean_log() {
    refuses cmp -s log "$1"
    tickslot report --json log >expected
    run report --json "$1"
    same "$(cat out)" "$(cat expected)"
}

line_endings_marks_and_blank_lines_change_nothing() {
    play files
    { printf '\357\273\277\r\n' && sed 's/$/\r\n  \r/' log; } >windows
    tr -d '\n' <log >joined
    sed "s/^/$(printf '\357\273\277')/" log >marked
    sed 's/,"pid"/,"later":{"deep":[1.5,null]}&/; s/"calls"/"more":true,&/g' log >extended
    sed 's/"v":1/&.0/; s/":/": /g; s/"wall_ns": \([0-9]*\)000/"wall_ns": \1e3/' log >rewritten
    for file in windows joined marked extended rewritten; do
        reads_as_the_clean_log "$file"
        lacks err .
    done
}

damage_is_skipped_and_reported_once() {
    play plain
    { head -c 90 log && cat log && echo 'make: Leaving directory' && head -c 200 log; } >torn
    reads_as_the_clean_log torn
    same "$(wc -l <err)" 1
    has err 'torn: read 2 records.* 3 lines: line 1 \(a torn record\), line 3 \(not a record\), line 4 '
}

a_record_with_a_wrong_figure_is_skipped_by_name() {
    play plain
    { cat log && sed '1s/"wall_ns":/&-/; 2s/"self_ns":\([0-9]*\)/"self_ns":"\1"/' log; } >wrong
    reads_as_the_clean_log wrong
    has err 'line 3 \("wall_ns" .*line 4 \(a timer'
}

a_broken_tree_leaves_the_flat_figures() {
    play plain
    sed 's/"tree":\[\[-1,0/"tree":[[7,9/' log >broken
    reads_as_the_clean_log broken
}

what_is_no_log_gets_its_cause() {
    TICKSLOT_TRACE=trace play plain
    : >empty
    sed '2s/"v":1/"v":3/' log >newer
    echo '{"traceEvents":[]}' >llvm
    gzip <log >zipped
    iconv -f UTF-8 -t UTF-16 log >wide
    echo 'int main() {}' >source
    sed '1s/^/[/; 1s/$/,/; 2s/$/]/' log >array
    for case in 'empty:is empty' 'newer:2: .* version 3.*newer tickslot' 'trace:is a trace' \
        'llvm:is a trace' 'zipped:zcat' 'wide:UTF-16' 'array:JSON array' 'source:no whole record'; do
        exits 2 report "${case%%:*}"
        has err "^tickslot: ${case%%:*}.*${case#*:}"
        lacks out .
    done
}

an_empty_log_among_others_is_only_mentioned() {
    play plain
    : >empty
    run report empty log
    has err 'empty is empty'
    exits 2 diff log empty
}

a_line_may_be_as_long_as_the_limit() {
    record='{"v":1,"kernel":"k","pid":1,"wall_ns":5}'
    { head -c $((64 * 1024 * 1024 - ${#record})) /dev/zero | tr '\0' ' ' && echo "$record"; } >longest
    run report longest
    { echo "$record" && printf ' ' && cat longest; } | exits 2 report -
    has err ':2: this line is longer than the limit of 64 MiB'
    exits 2 report /dev/zero
    has err '64 MiB'
}

sums_stop_rather_than_wrap() {
    for pid in 1 2 3; do echo '{"v":1,"kernel":"k","pid":'"$pid"',"wall_ns":9000000000000000000}'; done >log
    run report --json log
    is '.tables[0].wall_ns' 9223372036854775807
}

names_never_reach_a_terminal_raw() {
    play names
    for command in report 'report --flat' 'show q*' outliers 'export csv' 'export folded' 'diff log'; do
        # shellcheck disable=SC2086
        tickslot $command log >out || [ $? = 3 ]
        has out 'q"+b\\t\\tn\\ne\\x1B\[31mx.*%s%n日本語'
        same "$(LC_ALL=C tr -d '\n -~\200-\376' <out)" ''
    done
}

names_stay_whole_in_json() {
    play names
    printf '{"v":1,"kernel":"a\\u0000b\377","pid":1,"wall_ns":1}\n' >>log
    run outliers --json log
    is '.rows[0].kernel' "$(printf 'q"b\\t\tn\ne\033[31mx\357\277\275%%s%%n日本語')"
    is '.rows[6].kernel' '{"v":2}'
    is '.rows[7].kernel' "$(printf 'a\357\277\275b\357\277\275')"
}

names_stay_text_in_exports() {
    play names
    run export csv log
    has out "^'=1\+1,'=1\+1,'=1\+1,1,"
    has out '^"a;b",'
    run export folded log
    same "$(wc -l <out)" 7
    has out '^a:b 97000$'
    has out '^CSE_2 96000$'
    run html -o page.html log
    same "$(grep -c '</script' page.html)" 2
    lacks page.html '<img'
}

# The fixture was written by the first release. Never change it: add one for a new format.
format_1_is_read_whole() {
    cp "$ROOT/tests/cli/format-1.log" log
    same "$(cksum <log)" '1696975064 10212'
    run report --json log
    lacks err .
    is '.tables[].table' 'library timers'
    is '.tables[].records' '1 23'
    is '.tables[].kernels' '1 15'
    is '.tables[].wall_ns' '100000 4503451'
    is '.rows[].timer' 'EMIT PARSE FOLD WAIT PARSE OPTIMISE'
    is '.rows[].calls' '9 15 3 1 1 3'
    is '.rows[].total_ns' '1970370 1869520 406000 223471 100000 426000'
    is '.rows[].self_ns' '1970370 1869520 402000 223471 100000 24000'
    is '.tables[1].counters.BALANCE' -3
    is '.tables[1].faults.unmatched' 1
    run show '*' --top all --roll-up log
    for line in '^kernel 日本語 "faulty": 6.0 us' 'Optimise \(recursive\)' '^kernel cut \(unfinished\)' \
        'Parse \(running\)' '^kernel b.c: 1.685 ms' '  2    Fold$' '^Balance: -3' 'about 38 ns' \
        '^Kernel 20 of process 4382, program subject, host vm, run fixture$'; do
        has out "$line"
    done
}

each_kind_of_wrong_record_is_skipped() {
    play plain
    for edit in 's/"kernel":"small",//' 's/"small"/7/' 's/"pid":/&-/' 's/"v":1/"v":"1"/' 's/"v":1/"v":Infinity/' \
        's/"SIZE":10/"SIZE":"ten"/' 's/"id":"PARSE",//' 's/"calls":1/"calls":-1/' 's/"total_ns":/&-/' \
        's/"timers":\[/"timers":7,"was":[/'; do
        { sed "$edit; q" log && cat log; } >wrong
        reads_as_the_clean_log wrong
        has err 'line 1 \('
    done
}

each_kind_of_broken_tree_leaves_the_flat_figures() {
    play plain
    for node in '[-1,9,1,1,0]' '[-2,0,1,1,0]' '[-1,0,1]' '[-1,0,"1",1,0]' null; do
        sed "s/\"tree\":\[/&$node,/" log >broken
        reads_as_the_clean_log broken
        run report broken
        has out 'Worst kernel'
    done
}

much_damage_is_still_one_message() {
    play plain
    { cat log && seq 100; } >noisy
    reads_as_the_clean_log noisy
    has err 'in 100 lines: line 3 .* line 7 \(not a record\), \.\.\.$'
}

a_fault_from_a_later_release_is_shown() {
    echo '{"v":1,"kernel":"","pid":1,"wall_ns":5,"faults":{"novel":2}}' >log
    run report log
    has out '^Fault: 2 novel'
    has out '5 ns  ""$'
}

counters_stop_rather_than_wrap() {
    for pid in 1 2; do
        echo '{"v":1,"kernel":"k","pid":'"$pid"',"wall_ns":1e30,"counters":{"UP":9e18,"DOWN":-9e18}}'
    done >log
    run report --json log
    is '.tables[0].counters.UP' 9223372036854775807
    is '.tables[0].counters.DOWN' -9223372036854775808
    is '.tables[0].wall_ns' 9223372036854775807
}

a_newer_record_is_noticed_after_a_torn_one() {
    play plain
    { head -c 90 log && sed 's/"v":1/"v":3/' log; } >newer
    exits 2 report newer
    has err 'version 3'
}

a_log_may_begin_with_a_line_in_brackets() {
    play plain
    { echo '[1/2] Building' && cat log; } >mixed
    reads_as_the_clean_log mixed
}

a_long_name_keeps_the_columns_in_line() {
    made_up 'pass(sprintf("L%099d", 0), 2); kernel("one", 1); pass("SHORT", 1); kernel("two", 1)' >log
    run outliers log
    has out 'l0{99}  one$'
    has out 'short {97}two$'
}

json_that_breaks_the_grammar_is_skipped() {
    made_up 'pass("A", 5); kernel("k", 1)' >log
    for value in '{"a" 1}' '{1:2}' '[1 2]' '[}' '{]' '"\q"' '{"\q":1}' \
        '"\uZZZZ"' '1.2.3' '1e' 'nul' '-'; do
        { cat log && printf '{"v":1,"kernel":"k","pid":1,"wall_ns":1,"x":%s}\n' "$value"; } >damaged
        reads_as_the_clean_log damaged
        has err 'line 2'
    done
}

nesting_without_end_is_skipped() {
    made_up 'pass("A", 5); kernel("k", 1)' >log
    for pair in '[ ]' '{"a": }'; do
        awk -v opens="${pair% *}" -v closes="${pair#* }" 'BEGIN {
            value = 1
            for (i = 0; i < 2000; i++) value = opens value closes
            print "{\"v\":1,\"kernel\":\"k\",\"pid\":1,\"wall_ns\":1,\"x\":" value "}"
        }' | cat log - >deep
        reads_as_the_clean_log deep
        has err 'line 2'
    done
}

odd_values_of_unknown_keys_change_nothing() {
    made_up 'pass("A", 5); kernel("k", 1)' >log
    printf '\t%s,"x":[NaN,"\\uE000",-9999999999999999999,]}\n' "$(sed 's/}$//' log)" >odd
    reads_as_the_clean_log odd
    lacks err .
}

a_tree_with_a_wrong_figure_is_set_aside() {
    made_up 'pass("A", 5); kernel("k", 1)' >log
    for node in '"x",0,1,9,0' '-1,"x",1,9,0' '-1,0,"x",9,0' '-1,0,1,"x",0' '-1,0,1,9,"x"'; do
        sed "s/}\$/,\"tree\":[[$node]]}/" log >damaged
        reads_as_the_clean_log damaged
    done
}

a_negative_key_is_no_key() {
    made_up 'pass("A", 5); kernel("k", 1)' >log
    sed 's/}$/,"key":-1}/' log >keyed
    run show k --json keyed
    same "$(cat out)" "$(tickslot show k --json log)"
}

empty_names_are_shown() {
    made_up 'pass("", 5); kernel("k", 1); pass("A", 7); kernel("j", 1, 0, text("table", "t"))' |
        sed 's/"j"/""/' >log
    run report log
    has out '^Table \(unnamed\)'
    run outliers log
    has out '""'
    run export folded log
    has out '\(unnamed\) 5$'
}

a_comment_behind_blanks_is_defused() {
    made_up 'pass(" # x", 5); kernel("k", 1)' >log
    run export folded log
    has out ' #_x 5$'
}

an_unassigned_character_takes_one_column() {
    made_up 'pass("a?", 5); pass("long", 7); kernel("k", 1)' >log
    tickslot report log >expected
    sed 's/?/\\u0378/g' log >odd
    run report odd
    same "$(LC_ALL=C sed "s/a$(printf '\315\270')/a?/" out)" "$(cat expected)"
}

undated_threads_have_no_elapsed_time() {
    made_up 'for (t = 1; t <= 2; t++) { pass("A", 5); kernel("k", 1, 0, key("key", 1) key("thread", t)) }' >log
    for command in outliers 'outliers --json' 'show k' 'show k --json'; do
        # shellcheck disable=SC2086 # several words
        run $command log
        has out '10 ns|_ns": ?10'
        lacks out elapsed
    done
    run html -o - log
    lacks out 'threads, .* elapsed'
}

check line_endings_marks_and_blank_lines_change_nothing
check damage_is_skipped_and_reported_once
check a_record_with_a_wrong_figure_is_skipped_by_name
check a_broken_tree_leaves_the_flat_figures
check what_is_no_log_gets_its_cause
check an_empty_log_among_others_is_only_mentioned
check a_line_may_be_as_long_as_the_limit
check sums_stop_rather_than_wrap
check names_never_reach_a_terminal_raw
check names_stay_whole_in_json
check names_stay_text_in_exports
check format_1_is_read_whole
check each_kind_of_wrong_record_is_skipped
check each_kind_of_broken_tree_leaves_the_flat_figures
check much_damage_is_still_one_message
check a_fault_from_a_later_release_is_shown
check counters_stop_rather_than_wrap
check a_newer_record_is_noticed_after_a_torn_one
check a_log_may_begin_with_a_line_in_brackets
check a_long_name_keeps_the_columns_in_line
check json_that_breaks_the_grammar_is_skipped
check nesting_without_end_is_skipped
check odd_values_of_unknown_keys_change_nothing
check a_tree_with_a_wrong_figure_is_set_aside
check a_negative_key_is_no_key
check empty_names_are_shown
check a_comment_behind_blanks_is_defused
check an_unassigned_character_takes_one_column
check undated_threads_have_no_elapsed_time
finish
