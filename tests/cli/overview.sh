#!/bin/sh
# Whole costs: `overview`, `outliers --inclusive`, and headers and templates in comparisons.
# shellcheck disable=SC2016 # the dollar signs and backticks are the output's
. tests/cli/builds.sh

rows() { echo ".$1[] | .name, .total_ns / 1000, .times"; }

each_section_has_whole_costs() {
    a_build build
    run import build -o log
    run overview --json log
    is '.front_end_ns, .back_end_ns, .link_ns' '1600000 120000 0'
    is "$(rows front_ends)" 'b.cpp 1300 1 a.cpp 300 1'
    is "$(rows back_ends)" 'a.cpp 100 1 b.cpp 20 1'
    is "$(rows headers)" '/inc/big.h 215 2 /inc/part.h 180 2 a.h 150 1 b.h 10 1'
    is '.headers[1].chains[] | .via, .total_ns' '["a.h","/inc/big.h"] 90000 ["/inc/big.h"] 90000'
    is "$(rows templates)" 'sort<int> 40 1 list<list<int>> 25 1 list<int> 17 2'
    is "$(rows template_sets)" 'sort<$> 40 1 list<$> 32 2'
    is '.functions[] | .name, .file, .total_ns / 1000, .codegen_ns / 1000' \
        'void sort<int>(int) a.cpp 40 30 void sort<char>(char) b.cpp 5 5 once() a.cpp 1 0'
    is "$(rows function_sets), .codegen_ns" 'sort<$> 45 2 35000'
    mv out of_log
    run overview --json build
    cmp out of_log
}

people_are_told_who_includes_a_header() {
    a_build build
    run overview --top 3 build
    has out '^2 files: 1.600 ms in the front end, 120.0 us in the back end$'
    has out ' 215.0 us +2 +107.5 us +2  /inc/big.h$'
    has out ' 110.0 us +1 +110.0 us +1  - by a.h$'
    has out ' 105.0 us +1 +105.0 us +1  - by source files$'
    lacks out 'part.h|Links'
    run overview --top all build
    has out ' 180.0 us +2 +90.0 us +2  - by big.h, via a.h$'
    run overview --markdown build
    has out '^\| `sort<\$>` \| \*\*45.0 us\*\* \| 35.0 us \| 2 \| 22.5 us \|$'
}

many_includers_and_long_chains_are_counted() {
    {
        for i in 1 2 3 4 5; do header c.h $((i * 100)) $((i * 110)) && header "$i.h" $((i * 100)) $((i * 111)); done
        for i in 6 5 4 3 2 1; do header "d$i.h" $((1000 + i)) $((1020 - i)); done
        header c.h 1007 1008
    } | imported
    run overview --top all log
    has out ' 31.0 us +3 .* - by 3 others$'
    has out ' - by d5.h, via d1.h > d2.h > d3.h > 1 more$'
}

# is_one_header PATH NAME
is_one_header() {
    header "$1" 0 1 | imported
    run overview --json log
    is '.headers[].name' "$2"
}

a_header_that_includes_itself_counts_once() {
    { header a.h 2 3 && header b.h 1 5 && header a.h 0 10; } | imported
    run overview --json log
    is "$(rows headers)" 'a.h 10 1 b.h 4 1'
}

an_included_source_file_counts_as_a_header() {
    { header table.c 2 3 && header a.h 1 5 && header a.cpp 0 10; } | imported
    run overview --json log
    is '.headers[] | .name, .chains[].via' 'a.cpp [] a.h ["a.cpp"] table.c ["a.cpp","a.h"]'
}

# is_in_set NAME SET
is_in_set() {
    span InstantiateFunction 0 1 "$1" | imported
    run overview --json log
    is '.template_sets[].name' "$2"
}

a_link_has_its_elapsed_time_and_its_threads_functions() {
    {
        span LTO 10 90 && span ExecuteLinker 0 100
        thread=8 && span OptFunction 20 80 _Z1fv
        thread=9 && span OptFunction 20 70 _Z1gv
    } | traced >app.time-trace
    run overview app.time-trace
    has out '^1 link: 100.0 us$'
    run overview --json .
    is '.links[] | .name, .total_ns, .lto_ns' 'app.time-trace 100000 80000'
    is '.functions[] | .name, .total_ns' 'f() 60000 g() 50000'
}

files_can_be_chosen_and_names_rewritten() {
    a_build build
    run overview --json --skip 'a.*' --rename '^/inc/=' build
    is "$(rows headers)" 'big.h 105 1 part.h 90 1 b.h 10 1'
}

a_file_counts_once_at_its_fastest() {
    runs_of 0 log
    run overview --json log
    is '.back_end_ns, .headers[0].times' '120000 2'
}

a_log_without_costs_says_what_makes_them() {
    made_up 'pass("A", 1); kernel("a", 1)' >log
    exits 2 overview log
    has err 'no files, headers or templates.*-ftime-trace'
    a_build build
    run import build -o log
    grep outer_seq log >inner
    exits 2 overview inner
    has err 'no files, headers or templates'
}

damage_is_told() {
    a_build build
    run import build -o whole
    head -c -20 whole >log
    run overview log
    has err 'a torn record'
    sed 's/\["header",0,"b.h",/["header",0,7,/; s/\["header",0,"a.h"/["module",0,"a.h"/' whole >log
    run overview --json log
    has err 'an entry of its costs'
    is '.headers[].name' '/inc/big.h /inc/part.h'
}

costs_that_pass_a_line_go_on_in_the_next() {
    long=$(printf '%0100000d' 0)
    for i in $(seq 100); do span InstantiateClass $((200 - i)) $((200 + i)) "t<$i, x$long>"; done | imported
    [ "$(grep -c '"costs"' log)" -gt 1 ]
    run overview --json --top 1 log
    is "$(rows template_sets)" 't<$> 200 1'
    run outliers --json log
    is '.rows[] | .kernel, .total_ns' 'a 200000'
}

the_fixture_of_costs_opens() {
    run overview --json "$ROOT/tests/cli/format-1-costs.log"
    is "$(rows headers)" '/inc/big.h 215 2 /inc/part.h 180 2 a.h 150 1 b.h 10 1'
}

# ---- outliers --inclusive ----

inclusive_is_a_kernel_with_all_inside_it() {
    {
        span Parse 3 4 && header a.h 2 6 && header b.h 1 8 && header a.h 0 10
        span Parse 21 39 && header c.h 20 40 && header b.h 20 41
    } | imported --event Source
    run outliers --json --inclusive log
    is '.rows[] | .kernel, .total_ns / 1000, .timer' 'b.h 21 Parse c.h 20 Parse a.h 10 Source b.h 7 Source a.h 4 Source'
    run outliers --json --inclusive --group-by name log
    is '.rows[] | .group, .kernels, .total_ns / 1000, .self_ns / 1000' 'b.h 2 28 19 c.h 1 20 18 a.h 2 10 9'
    run outliers --json --inclusive --group-by name --kernel a.h --timer Parse log
    is '.rows[] | .group, .total_ns' 'a.h 1000'
    run outliers --json --inclusive --group-by file log
    is '.rows[] | .group, .total_ns' 'a 31000'
    exits 2 outliers --inclusive --roll-up log
    has err 'only one of them'
}

# ---- Comparisons ----

a_comparison_says_which_header_costs_more() {
    runs_of 0 old
    runs_of 800 new
    exits 1 diff old new
    has out ' 215.0 us +1.015 ms +\+800.[0-9] us +more +2 to 3  /inc/big.h$'
    has out ' more +1  b.h$'
    lacks out 'part.h|Set of'
    exits 1 diff --markdown old new
    has out '^\| `/inc/big.h` \| 215.0 us \| 1.015 ms \| \*\*\+800'
    exits 1 diff --json old new
    is '.costs[] | select(.verdict != "same") | .of, .name, .verdict, .old_times, .times' 'header /inc/big.h more 2 3 header b.h more 1 1'
    is '.costs[] | select(.of == "function set") | .name, .total_ns' 'sort<$> 45000'
    run diff new old
    has out ' -800.[0-9] us +less +3 to 2  /inc/big.h$'
    exits 1 diff --json --timer Source old new
    is 'has("costs")' false
}

one_build_a_side_shows_the_change_with_no_verdict() {
    a_build old && a_build new 800
    sed -i 's|/inc/|/new/inc/|g' new/*.json
    run import old -o old.log
    run import new -o new.log
    exits 3 diff --rename '^/new=' old.log new.log
    has out ' \+800.0 us +unknown +2 to 3  /inc/big.h$'
    exits 3 diff old.log new.log
    has out ' new +0 to 3  /new/inc/big.h$'
}

small_changes_of_cost_are_listed_only_on_request() {
    runs_of 0 old
    runs_of 800 new
    run diff --threshold 400 old new
    has out ' more +1  b.h$'
    lacks out big.h
    exits 1 diff --min-share 90 old new
    lacks out 'b.h|big.h'
    exits 1 diff --top 1 old new
    has out big.h
    lacks out ' b.h'
}

one_trace_stands_for_its_log() {
    a_build build
    run overview --json build/b.cpp.json
    is "$(rows headers)" '/inc/big.h 105 1 /inc/part.h 90 1 b.h 10 1'
    exits 2 overview build/c.cpp.json
    has err 'c.cpp.json: No such file'
}

a_cost_never_sets_the_status() {
    runs_of 0 old
    sed 's/\("header",0,"b.h",\)/\19/' old >new
    run diff old new
    has out ' more +1  b.h$'
}

a_history_has_steps_and_charts_of_costs() {
    runs_of 0 b1.log && cp b1.log b2.log && runs_of 800 b3.log
    exits 1 history --json b?.log
    is '.other_steps[] | select(.kind == "cost") | .at, .name' 'b3 /inc/big.h b3 b.h'
    is '.charts[] | select(.title == "header /inc/big.h") | (.figures[] / 1000 | round), .regressions' '215 215 1015 [2]'
    exits 1 history b?.log
    has out '▁▁↑ +header /inc/big.h$'
}

check each_section_has_whole_costs
check people_are_told_who_includes_a_header
check many_includers_and_long_chains_are_counted
check is_one_header /usr/bin/../lib//gcc/./../../include/a.h /usr/include/a.h
check is_one_header ../../a/../b.h ../../b.h
check is_one_header 'C:\\src\\a\\..\\b.h' C:/src/b.h
check is_one_header a/b../../c.h a/c.h
check is_one_header ../../../c.h ../../../c.h
check is_one_header a/../../c.h ../c.h
check a_header_that_includes_itself_counts_once
check an_included_source_file_counts_as_a_header
check is_in_set 'std::vector<std::pair<int, int>>::emplace<int>' 'std::vector<$>::emplace<$>'
check is_in_set 'std::operator<<<char, (1 > 2)>' 'std::operator<<<$>'
check is_in_set 'operator<<void (*)() -> int>' 'operator<<$>'
check is_in_set 'S<int>::operator>>' 'S<$>::operator>>'
check is_in_set '(anonymous namespace)::f(int)::(lambda)::operator()<int>' '(anonymous namespace)::f()::(lambda)::operator()<$>'
check a_link_has_its_elapsed_time_and_its_threads_functions
check files_can_be_chosen_and_names_rewritten
check a_file_counts_once_at_its_fastest
check a_log_without_costs_says_what_makes_them
check damage_is_told
check costs_that_pass_a_line_go_on_in_the_next
check the_fixture_of_costs_opens
check inclusive_is_a_kernel_with_all_inside_it
check a_comparison_says_which_header_costs_more
check one_build_a_side_shows_the_change_with_no_verdict
check small_changes_of_cost_are_listed_only_on_request
check one_trace_stands_for_its_log
check a_cost_never_sets_the_status
check a_history_has_steps_and_charts_of_costs
finish
