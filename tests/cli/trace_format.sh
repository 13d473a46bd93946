#!/bin/sh
# `import` on what Chrome's trace format allows, and clang never writes.
# shellcheck disable=SC2119 # `imported` needs no option
. tests/cli/traces.sh

# event PHASE NAME TS [MEMBERS]
event() { printf '{"pid":1,"tid":1,"ph":"%s","name":"%s","ts":%s%s},\n' "$1" "$2" "$3" "${4:+,$4}"; }
whole() { event X "$1" "$2" "\"dur\":$3${4:+,$4}"; }

# plain [OPTION...] imports the events on standard input as a bare array, with none of LLVM's marks.
plain() {
    { echo '[' && cat; } >a.json
    run import a.json -o log "$@"
}

paths_are() {
    run export folded log
    same "$(LC_ALL=C sort out | paste -sd' ' -)" "$1"
}

an_async_span_takes_no_threads_time() {
    {
        whole work 0 100
        event b fetch 50 '"cat":"net","id":1' && event e fetch 150 '"cat":"net","id":1'
        event b fetch 10 '"cat":"net","id":2' && event e fetch 20 '"cat":"net","id":2'
        event b fetch 500 '"cat":"net","id":2' && event e fetch 501 '"cat":"net","id":2'
    } | plain
    timers_are 'fetch 3 111 111 work 1 100 100'
    is '.tables[] | .table, .wall_ns' 'trace 100000 trace (async) 111000'
}

a_header_that_begins_inside_a_declaration_leaves_it_its_time() {
    { span Declaration 2 10 && header a.h 8 14 && span Frontend 0 20; } | imported
    timers_are 'Declaration 1 8 8 Frontend 1 20 8 Source 1 6 4'
    run import --event Source a.json -o log
    kernels_are 'a.h 6; null 14'
}

# async_spans_match FIRST SECOND: what tells two spans apart that overlap.
async_spans_match() {
    { event b A 0 "$1" && event b A 1 "$2" && event e A 10 "$1" && event e A 100 "$2"; } | plain --event A
    kernels_are 'A 10; A 99; null 0; null 0'
    lacks err 'never'
}

spans_with_one_id_nest_or_go_by_name() {
    { event b A 0 '"id":1' && event b B 1 '"id":1' && event e A 3 '"id":1' && event e B 7 '"id":1'; } | plain
    timers_are 'A 1 3 1 B 1 6 6'
    { event b A 0 '"id":1' && event b B 1 '"id":1' && event e '' 3 '"id":1' && event e '' 7 '"id":1'; } | plain
    timers_are 'A 1 7 5 B 1 2 2'
    { event S A 0 '"id":1' && event T A 1 '"id":1' && event F A 3 '"id":1'; } | plain
    timers_are 'A 1 3 3'
}

an_async_span_may_end_elsewhere() {
    { event b A 0 '"id":1' && event e A 5 '"id":1,"tid":2'; } | plain
    timers_are 'A 1 5 5'
    { event b A 0 '"id2":{"global":1}' && event e A 5 '"id2":{"global":1},"pid":2'; } | plain
    timers_are 'A 1 5 5'
    { event b A 0 '"id2":{"local":1}' && event e A 5 '"id2":{"local":1},"pid":2' && whole B 0 9; } | plain
    has err '1 span never ended'
    has err 'the end of 1 span that never began'
    timers_are 'A 1 9 9 B 1 9 9'
}

events_may_stand_in_any_order() {
    { event E '' 30 && event B inner 10 && event B outer 0 && event E '' 20; } | plain
    paths_are 'outer 20000 outer;inner 10000'
    { event B child 0 && event E child 10 && event B parent 0 && event E parent 100; } | plain
    paths_are 'parent 90000 parent;child 10000'
    { event B b 100 && event E '' 300 && event B a 0 && event E '' 100; } | plain
    paths_are 'a 100000 b 200000'
    { event B inner 10 && event B outer 0 && event E '' 20 && event E '' 30; } | plain
    paths_are 'outer 20000 outer;inner 10000'
}

a_tie_nests_by_the_writers_habit() {
    { whole parent 0 5 && whole child 0 5; } | plain
    paths_are 'parent;child 5000'
    { whole child 0 5 && whole parent 0 5 && whole root 0 6; } | plain
    paths_are 'root 1000 root;parent;child 5000'
    { span root 0 6 && span parent 0 5 && span child 0 5; } | imported
    paths_are 'root 1000 root;parent;child 5000'
    { span child 0 5 && span parent 0 5; } | imported
    paths_are 'parent;child 5000'
    { event B parent 0 && whole child 0 5 && event B leaf 0 && event E '' 5 && event E '' 5; } | plain
    paths_are 'parent;child;leaf 5000'
}

# times_are_read OUTER INNER: the second is 2 us after the first.
times_are_read() {
    { whole outer "$1" 10 && whole inner "$2" 3; } | plain
    timers_are 'inner 1 3 3 outer 1 10 7'
}

what_python_and_javascript_write_is_read() {
    {
        whole 'half\ud83d' 0 1 '"args":{"big":123456789012345678901234567890,"loss":NaN,"far":1e999}'
        whole 'whole😀' 1 2
    } | plain
    timers_are 'half� 1 1 1 whole😀 1 2 2'
}

a_span_with_no_length_is_still_open() {
    { event X first 0 && whole second 1 -1 && whole last 2 3; } | plain
    has err '2 spans never ended'
    paths_are 'first 1000 first;second 1000 first;second;last 3000'
}

an_end_with_no_beginning_is_counted() {
    { event E lost 1 && whole A 2 3 && header a.h 9 8; } | plain
    has err 'skipped the end of 2 spans that never began'
}

another_tools_kernels_are_timers() {
    {
        event M thread_name 0 '"args":{"name":"stream 7, GPU 0"}'
        whole gemm 0 5 '"cat":"kernel","args":{"key":"1"}' && whole idle 5 1 '"cat":"tickslot"'
    } | plain
    kernels_are 'a 6'
    timers_are 'gemm 1 5 5 idle 1 1 1'
    run import --event kernel a.json -o log
    same "$(records '"\(.kernel) \(.key)"')" 'gemm null; null null'
}

only_llvms_own_events_have_its_meaning() {
    {
        whole 'Total loss' 5 3 '"args":{"count":2}'
        event b read 0 '"cat":"Source","id":1' && event e read 9 '"cat":"Source","id":1,"tid":2'
    } | plain
    timers_are 'Total loss 1 3 3 read 1 9 9'
}

# the_subject_is NAME ARGS
the_subject_is() {
    whole step 0 5 "\"args\":{$2}" | plain --event step
    same "$(records '.kernel // empty')" "$1"
}

an_end_may_give_the_subject() {
    { event B step 0 && event E '' 5 '"args":{"path":"a.ts"}'; } | plain --event step
    kernels_are 'a.ts 5; null 0'
}

a_folder_gives_llds_traces_and_counts_the_compressed() {
    mkdir build
    small_trace 1 >build/app.json
    small_trace 2 >build/app.time-trace
    small_trace | gzip >build/command.profile.gz
    cp build/command.profile.gz build/torch.json.gz
    run import build -o log
    kernels_are 'app 1; app.time-trace 2'
    has err 'skipped 2 compressed files'
}

# many EVENTS AWK: the program prints what follows each event's name.
many() { awk "BEGIN { for (i = 0; i < $1; i++) { printf \"%s{\\\"ph\\\":\\\"X\\\",\\\"pid\\\":1,\\\"ts\\\":%d,\\\"dur\\\":1,\\\"name\\\":\\\"A\\\"\", i ? \",\" : \"\", i; $2; print \"}\" } }"; }

# A large file is parsed in parts, which are cut where "},{" stands.
a_large_trace_is_whole_wherever_it_is_cut() {
    list=$(seq 20000 | sed 's/.*/{"n":&},/' | tr -d '\n')
    {
        printf '{"displayTimeUnit":"ms","traceEvents":['
        many 20000 "$1"
        printf '],"samples":[%s{}],"beginningOfTime":1700000000000000}' "$list"
    } >a.json
    run import a.json -o log
    has log '"start_ns":1700000000000000000'
    timers_are 'A 20000 20000 20000'
    { printf '{"before":[%s{}],"traceEvents":[' "$list" && many 20000 "$1" && echo ']}'; } | run import - -o log
    timers_are 'A 20000 20000 20000'
    { echo '[' && many 20000 "$1"; } | run import - -o log
    timers_are 'A 20000 20000 20000'
    head -c 600000 a.json >bad.json && is_refused 'is a torn trace'
}

the_log_is_the_same_however_the_files_are_shared_out() {
    mkdir build
    for i in $(seq 10 49); do { echo '[' && many $((i % 7 * 900 + 1)) ''; } >"build/$i.json"; done
    run import build -o log
    same "$(jq -r .kernel log | paste -sd' ' -)" "$(seq 10 49 | paste -sd' ' -)"
}

check an_async_span_takes_no_threads_time
check a_header_that_begins_inside_a_declaration_leaves_it_its_time
check async_spans_match '"id":1' '"id":2'
check async_spans_match '"id":"0x1"' '"id":"0x2"'
check async_spans_match '"id2":{"local":"0x1"}' '"id2":{"local":"0x2"}'
check async_spans_match '"id":1,"cat":"a"' '"id":1,"cat":"b"'
check async_spans_match '"id":1,"scope":"a"' '"id":1,"scope":"b"'
check async_spans_match '"id":1' '"id":1,"pid":2'
check spans_with_one_id_nest_or_go_by_name
check an_async_span_may_end_elsewhere
check events_may_stand_in_any_order
check a_tie_nests_by_the_writers_habit
check times_are_read -1306000 -1305998
check times_are_read -1.5 0.5
check times_are_read 1712195495519872001 1712195495519872003
check times_are_read 18446744073709550001 18446744073709550003
check times_are_read '"5"' '"7.0"'
check what_python_and_javascript_write_is_read
check a_span_with_no_length_is_still_open
check an_end_with_no_beginning_is_counted
check another_tools_kernels_are_timers
check only_llvms_own_events_have_its_meaning
check the_subject_is a.ts '"kind":"x","fileName":"b.ts","path":"a.ts"'
check the_subject_is _Z1fv '"functionArgs":"_Z1fv","location":"CMakeLists.txt:3"'
check the_subject_is //lib:a '"mnemonic":"CppCompile","target":"//lib:a"'
check the_subject_is step '"mnemonic":"CppCompile","path":""'
check an_end_may_give_the_subject
check a_folder_gives_llds_traces_and_counts_the_compressed
check a_large_trace_is_whole_wherever_it_is_cut ''
check a_large_trace_is_whole_wherever_it_is_cut 'printf ",\"args\":{\"text\":\"},{\",\"frames\":[{},{}]}"'
check a_large_trace_is_whole_wherever_it_is_cut 'if (i == 9000) printf ",\"args\":{\"loss\":NaN}"'
check the_log_is_the_same_however_the_files_are_shared_out
finish
