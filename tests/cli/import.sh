#!/bin/sh
# `import` and --import, on small traces in the forms that LLVM and our own timeline write.
. tests/cli/traces.sh

a_function_is_one_kernel_from_parsing_to_code_generation() {
    {
        span ParseFunctionDefinition 10 20 f
        span 'CodeGen Function' 20 25 n::f
        span Frontend 0 30
        span InnerAnalysisManagerProxy 40 41 '[module]'
        span SROAPass 41 44 _ZN1n1fEi
        span LICMPass 45 46 'loop %x in function _ZN1n1fEi'
        span FunctionToLoopPassAdaptor 44 47 _ZN1n1fEi
        span ModuleToFunctionPassAdaptor 40 50 '[module]'
        span GlobalOptPass 50 52 a.cpp
        span BasicAA 53 54 callee
        span InlinerPass 52 56 '(_ZN1n1fEi)'
        span Proxy 56 57 '(g, h)'
        span CGSCCToFunctionPassAdaptor 56 58 '(g, h)'
        span Undetailed 58 59
        span CGSCCToFunctionPassAdaptor 58 60
        span RunPass 60 70 'Greedy Register Allocator'
        span OptFunction 60 72 _ZN1n1fEi
        span Backend 40 80
        total Frontend 30
    } | imported
    same "$(cat err)" 'tickslot: imported 1 trace into log: 2 kernels, 80.0 us'
    kernels_are 'a 43; n::f(int) 37'
    same "$(records '"\(.outer) \(.program)"')" 'a clang; null clang'
    has log '"start_ns":1700000000000010000,'
    run report --json --timer '*end' --timer 'Greedy*' log
    is '.rows[] | .timer, .calls, .total_ns' 'Frontend 1 30000 Greedy Register Allocator 1 10000 Backend 1 40000'
    run export folded log
    has out 'Backend;OptFunction;Greedy Register Allocator 10000$'
    lacks out 'Total|RunPass'
}

recursion_counts_once() {
    { span B 3 4 && span A 2 5 && span B 1 6 && span A 7 8 && span A 0 10; } | imported
    timers_are 'A 3 10 7 B 2 5 3'
    run report log
    has out 'A \(recursive\)'
}

ties_nest_as_they_were_written() {
    { span Inner 0 5 && span Last 5 5 && span Outer 0 5 && span Between 5 5 && span Next 5 9; } | imported
    same "$(jq -r '.timers as $t | .tree as $n | .tree[] | select(.[0] >= 0) |
        "\($t[$n[.[0]][1]].id)/\($t[.[1]].id)"' log | sort | paste -sd' ' -)" 'Outer/Inner Outer/Last'
    timers_are 'Between 1 0 0 Inner 1 5 5 Last 1 0 0 Next 1 4 4 Outer 1 5 0'
}

a_header_may_end_inside_a_declaration() {
    { header a.h 0 10 && span Declaration 8 14 && span Frontend 0 20; } | imported
    timers_are 'Declaration 1 6 6 Frontend 1 20 6 Source 1 10 8'
}

another_event_makes_the_kernels() {
    {
        header b.h 1 3 && header a.h 0 10 && span Source 10 19 b.h && span OptFunction 20 21 _Z1fv
        span Bare 21 22 && span Backend 30 90
    } | imported --event Source --event OptFunction --event Bare
    same "$(records '"\(.kernel) in \(.outer)"')" \
        'Bare in null; a.h in null; b.h in a.h; b.h in null; f() in null; null in null'
    same "$(records 'select(.kernel) | .tags.file')" 'a; a; a; a; a'
    run outliers --json --group-by name --top 2 log
    is '.rows[] | .group, .total_ns' 'b.h 11000 a.h 8000'
    run outliers --json --group-by name --roll-up --top 1 log
    is '.rows[] | .group, .total_ns' 'a.h 10000'
    run report --json log
    is '.tables[].wall_ns' 90000
    run import a.json --event Sauce
    has err 'no trace has an event that --event names'
    test -s tickslot.log
}

a_file_on_two_threads_is_one_kernel() {
    { span A 0 10 && thread=9 && span B 0 20; } | imported
    run outliers --json log
    is '.rows[] | .kernel, .total_ns' 'a 30000'
}

hidden_time_is_told() {
    { span Inner 0 10 && span Outer 0 100 && total Inner 50 && total Dropped 30; } | imported
    has err 'at least 40.0% of the time .*-ftime-trace-granularity=0'
    { span Inner 0 10 && span Outer 0 100 && total Inner 14; } | imported
    lacks err granularity
    { total Inner 30 && total Outer 100; } | imported
    has err 'at least 30.0%'
    timers_are 'Outer 1 100 100'
}

a_folder_gives_its_traces_and_counts_the_rest() {
    mkdir -p build/lib
    small_trace 1 >build/main.c.json
    small_trace 2 >build/lib/x.json
    small_trace 4 >build/not-json.txt
    echo '[{"file":"a.c"}]' >build/compile_commands.json
    echo '{"about":"traceEvents"}' >build/notes.json
    : >build/empty.json
    ln -s .. build/lib/loop
    run import build/ -o log
    has err 'skipped 3 JSON files'
    kernels_are 'lib/x 2; main.c 1'
    run import build build/lib/x.json build/not-json.txt -o log
    kernels_are 'build/lib/x 2; build/main.c 1; build/not-json.txt 4'
    run report log
    has out ' in 3 processes'
}

bad_input_is_named_and_loses_nothing() {
    is_refused 'No such file'
    small_trace | head -c 60 >bad.json && is_refused 'is a torn trace'
    : >bad.json && is_refused 'is empty'
    echo hello >bad.json && is_refused 'is not JSON'
    echo '{"a":1}' >bad.json && is_refused 'has no traceEvents'
    echo '[1]' >bad.json && is_refused 'has no traceEvents'
    small_trace | gzip >bad.json && is_refused compressed
    small_trace | iconv -t UTF-16 >bad.json && is_refused UTF-16
    span "$(printf '\377')" 0 1 | traced >bad.json && is_refused 'not in UTF-8'
    made_up 'kernel("a", 1); kernel("b", 1)' >bad.json && is_refused 'is a log already'
    : | traced >bad.json && is_refused 'no spans'
    echo '1,' | traced >bad.json && is_refused 'event 1 is not an object'
    span A 5 1 | traced >bad.json && is_refused 'event 1 has a negative dur'
    echo '{"ph":"X","ts":"soon"},' | traced >bad.json && is_refused 'event 1 lacks its ts or dur'
    truncate -s 5G bad.json && is_refused 'too large'
}

a_folder_with_a_torn_trace_or_none_is_an_error() {
    mkdir build
    exits 2 import build -o log
    has err 'found no trace'
    small_trace >build/a.json
    small_trace | head -c 60 >build/b.json
    exits 2 import build -o log
    has err 'build/b.json is a torn trace'
    test ! -e log
}

no_input_or_trace_is_overwritten() {
    small_trace | tee a.json b.json >kept
    ln -s a.json link
    for output in a.json link b.json; do
        exits 2 import a.json -o "$output"
        has err 'not overwritten'
        cmp "$output" kept
    done
    exits 2 import a.json -o no/log
    has err 'cannot write no/log'
    exits 2 import a.json -o /dev/full
    has err 'cannot write /dev/full'
}

links_and_pipes_serve() {
    echo earlier >log
    ln -s log link
    small_trace | run import - -o link
    test -L link
    kernels_are '/dev/stdin 100'
    small_trace >a.json
    tickslot import a.json -o - | run report -
    has out Frontend
}

other_tools_forms_are_read() {
    printf '\357\273\277\r\n[{"ph":"B","pid":"p","tid":"t","ts":0.5,"name":"A"},\r\n' >a.json
    printf '{"ph":"C","ts":1},{"ph":"X","pid":"p","tid":"t","ts":1,"dur":1.25,"name":"Total B"}' >>a.json
    for _ in without_a_comma with_one; do
        run import a.json -o log
        has err '1 span never ended'
        timers_are 'A 1 1.75 0.5 Total B 1 1.25 1.25'
        echo , >>a.json
    done
}

names_stay_text() {
    name='{\"v\":1}\n\u001b[2J<é>'
    { span "$name" 0 1 && span OptFunction 1 2 "$name"; } | traced >'"\.json'
    run import . -o log
    same "$(grep -c '' log) $(grep -o '{"v":' log | grep -c '')" '2 2'
    same "$(jq -c '[.kernel, .timers[0].id]' log | paste -sd' ' -)" \
        "[\"$name\",\"OptFunction\"] [\"\\\"\\\\\",\"$name\"]"
}

our_timeline_has_the_logs_self_times() {
    TICKSLOT_TRACE=trace.json TICKSLOT_LOG=own subject "$@" >/dev/null 2>&1
    run import trace.json -o log
    for file in own log; do
        jq -c '[.table, .kernel, .outer] + (.timers[] | select(.self_ns > 0) | [.label // .id, .self_ns])' \
            "$file" | sort >"$file.times"
    done
    test -s own.times
    diff own.times log.times
}

our_timeline_keeps_identities_and_leaves_out_our_own_time() {
    cat >a.json <<'END'
[{"ph":"M","pid":1,"tid":1,"name":"thread_name","args":{"name":"cc, main 5, passes"}},
{"ph":"B","pid":1,"tid":1,"ts":0,"name":"A"},
{"ph":"B","pid":1,"tid":1,"ts":1,"name":"k","cat":"kernel","args":{"tags":{"v":"1","simd":"8"},"key":"9"}},
{"ph":"X","pid":1,"tid":1,"ts":2,"dur":5,"name":"(pass hook)","cat":"tickslot"},
{"ph":"E","pid":1,"tid":1,"ts":9,"name":"k","cat":"kernel"},
{"ph":"E","pid":1,"tid":1,"ts":10},
{"ph":"B","pid":1,"tid":1,"ts":10,"name":"open","cat":"kernel"},
{"ph":"i","pid":1,"tid":1,"ts":10,"name":"limit","cat":"tickslot"}]
END
    run import a.json -o log
    has err 'stops at TICKSLOT_TRACE_LIMIT'
    kernels_are 'k 3; null 2; open 0'
    same "$(records 'select(.unfinished) | .kernel')" open
    run show k --json log
    is '.kernels[] | .table, .key, .tags.v, .tags.simd' 'passes 9 1 8'
}

record_imports_only_what_each_run_wrote() {
    mkdir build
    small_trace 7 >build/stale.json
    small_trace 5 | tee fresh >build/a.json
    run record -n 3 -w 1 --import build --import absent -o log -- cp -p fresh build/a.json
    kernels_are 'a 5; a 5; a 5'
    has out ' 3 runs'

    cp log earlier
    exits 2 record --import build -o log -- true
    has err 'wrote no trace where --import looks'
    cmp log earlier
    exits 2 record --import build -o log -- sh -c 'cp fresh build/a.json; head -c 60 fresh >build/b.json'
    has err 'b.json is a torn trace'
    cmp log earlier
}

a_run_that_is_interrupted_or_fails_adds_no_trace() {
    small_trace >fresh
    echo earlier >log
    # shellcheck disable=SC2016 # for the run's shell
    exits 143 record --import . -o log -- sh -c 'cp fresh a.json; kill $PPID; exec sleep 60'
    same "$(cat log)" earlier
    exits 3 record --import . -o log -- sh -c 'exit 3'
    same "$(cat log)" earlier
}

ab_judges_traces() {
    small_trace 1000 >fast
    small_trace 2000 >slow
    exits 1 ab -n 5 --import old --import new 'mkdir -p old; cp fast old/a.json' 'mkdir -p new; cp slow new/a.json'
    has out '^Regression in: .*Frontend'
    run ab -n 5 --timer Frontend --import a.json 'cp fast a.json' 'cp fast a.json'
}

events_that_say_nothing_are_passed_over() {
    {
        echo '{"ts":1,"name":"no phase"},{"ph":"i","ts":1,"cat":"other","s":"g"},'
        echo '{"ph":"M","name":"process_name"},{"ph":"M","name":"process_sort_index","args":{}},'
        echo '{"ph":"M","pid":7,"tid":3,"name":"thread_name","args":{"name":"idle"}},'
        span A 0 10
    } | imported
    has err '^tickslot: imported 1 trace into log: 1 kernel, 10.0 us$'
    has err '^tickslot: skipped 2 events with no length'
    timers_are 'A 1 10 10'
}

spans_without_a_detail_keep_their_names() {
    {
        span RunPass 0 1 && span RunLoopPass 1 3 LSR && span InstantiateFunction 3 6
        span ParseFunctionDefinition 6 10 && span 'Total cost' 10 15 && span Inliner 15 21 '()'
    } | imported
    kernels_are 'a 21'
    same "$(records '.timers[].id')" 'Inliner; InstantiateFunction; LSR; ParseFunctionDefinition; RunPass; Total cost'
}

a_function_met_twice_is_one_kernel() {
    {
        span InstantiateFunction 0 1 S::S && span 'CodeGen Function' 1 3 S::S
        span OptFunction 3 7 _ZN1SC1Ev && span OptFunction 7 15 _ZN1SC2Ev
        span SROAPass 15 31 g && span ModuleToFunctionPassAdaptor 15 31
    } | imported
    kernels_are 'S::S() 15; a 0; g 16'
}

another_tools_thread_name_is_no_table() {
    for name in ', x' '1, x' 'pool1, x' 'pool , x' 'pool, x' 'pool 1,x'; do
        printf '[{"ph":"M","pid":1,"name":"thread_name","args":{"name":"%s"}},' "$name" >a.json
        echo '{"ph":"X","pid":1,"ts":0,"dur":1,"name":"A"}]' >>a.json
        run import a.json -o log
        same "$(records '.table, .kernel')" 'a; trace'
    done
}

a_kernel_keeps_what_is_sound_of_its_identity() {
    cat >a.json <<'END'
[{"ph":"M","pid":1,"name":"thread_name","args":{"name":"main 5, passes"}},
{"ph":"B","pid":1,"ts":0,"name":"k","cat":"kernel","args":{"tags":{"n":1,"simd":"8"}}},
{"ph":"E","pid":1,"ts":2},
{"ph":"X","pid":1,"ts":2,"dur":3,"name":"keyed","cat":"kernel","args":{"key":"4"}}]
END
    run import a.json -o log
    same "$(records '"\(.kernel) \(.tags) \(.key)"')" 'k {"simd":"8"} null; keyed null 4; null null null'
}

a_date_out_of_range_is_left_out() {
    small_trace | sed 's/1700000000000000/9000000000000000000/' >a.json
    run import a.json -o log
    kernels_are 'a 100'
    lacks log start_ns
}

a_long_log_is_written_whole() {
    for i in $(seq 600); do span OptFunction "$i" $((i + 1)) "f$i"; done | imported
    same "$(jq -s 'map(.wall_ns) | add' log) $(grep -c '' log)" '600000 601'
}

rarer_bad_traces_are_named() {
    { span A 0 1 && span A 5000000000000000 5000000000000001; } | traced >bad.json && is_refused 'out of range'
    echo '{"ph":"X","ts":5e99,"dur":1},' | traced >bad.json && is_refused 'out of range'
    { printf '\376\377' && small_trace | iconv -t UTF-16BE; } >bad.json && is_refused UTF-16
    echo '[{"ph":"7"}]' >bad.json && is_refused 'has no traceEvents'
    exits 2 import bad.json -o -
    has err '1 file could not be imported$'
}

only_regular_files_of_a_folder_are_read() {
    mkdir build
    small_trace >build/.json
    ln -s absent build/dangling.json
    mkfifo build/pipe.json
    run import build -o log
    kernels_are '.json 100'
    lacks err skipped
}

check a_function_is_one_kernel_from_parsing_to_code_generation
check recursion_counts_once
check ties_nest_as_they_were_written
check a_header_may_end_inside_a_declaration
check another_event_makes_the_kernels
check a_file_on_two_threads_is_one_kernel
check hidden_time_is_told
check a_folder_gives_its_traces_and_counts_the_rest
check bad_input_is_named_and_loses_nothing
check a_folder_with_a_torn_trace_or_none_is_an_error
check no_input_or_trace_is_overwritten
check links_and_pipes_serve
check other_tools_forms_are_read
check names_stay_text
for scene in plain files workers two-tables everything; do
    check our_timeline_has_the_logs_self_times $scene
done
check our_timeline_keeps_identities_and_leaves_out_our_own_time
check record_imports_only_what_each_run_wrote
check a_run_that_is_interrupted_or_fails_adds_no_trace
check ab_judges_traces
check events_that_say_nothing_are_passed_over
check spans_without_a_detail_keep_their_names
check a_function_met_twice_is_one_kernel
check another_tools_thread_name_is_no_table
check a_kernel_keeps_what_is_sound_of_its_identity
check a_date_out_of_range_is_left_out
check a_long_log_is_written_whole
check rarer_bad_traces_are_named
check only_regular_files_of_a_folder_are_read
finish
