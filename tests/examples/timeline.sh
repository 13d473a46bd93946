#!/bin/sh
# One build of shaders, on two threads in each of two processes, judged by a real viewer.
# VIEWER holds the npm packages and gets the screenshot; CHROMIUM names the browser.
# shellcheck source=tests/shell.sh
. tests/shell.sh

log=$SCRATCH/log trace=$SCRATCH/trace.json

view() {
    NODE_PATH=$VIEWER/node_modules CHROMIUM=$(command -v "$CHROMIUM") \
        node "$ROOT/tests/examples/speedscope.js" "$1" "$2" "${3:-unused.png}" >out 2>&1
}

the_build_opens_and_agrees_with_its_log() {
    sh "$ROOT/examples/glsl/corpus.sh" corpus 12
    TICKSLOT_LOG=$log TICKSLOT_TRACE=$trace "$BUILD/examples/on/glsl" -t 2 -p 2 corpus >tables 2>&1
    view "$trace" "$log" "$VIEWER/timeline.png" || fail "$(cat out)"
    has out '^compared 12 kernels$'
}

two_processes_agree_with_their_log_after_a_long_uptime() {
    for _ in 1 2; do TICKSLOT_LOG=log TICKSLOT_TRACE=trace.json "$BUILD/tests/systems/machine" uptime "$1"; done
    view trace.json log || fail "$(cat out)"
    has out '^compared 20 kernels$'
}

# ---- The judge can say no ----

a_trace_that_is_not_json_is_refused() {
    sed 's/"ph":/ph:/' "$trace" >broken.json
    refuses view broken.json "$log"
    has out 'speedscope refused the trace'
}

a_span_with_no_end_is_noticed() {
    jq 'del(first(.[] | select(.ph == "E" and .name == "Optimise")))' "$trace" >broken.json
    refuses view broken.json "$log"
    has out 'speedscope complained'
}

a_self_time_that_is_off_is_noticed() {
    jq -c '(.timers[] | select(.id == "PARSE").self_ns) |= . * 1.01 + 2000' "$log" >wrong
    refuses view "$trace" wrong
    same "$(grep -c 'Preprocess and parse: self time' out)" 12
}

check the_build_opens_and_agrees_with_its_log
check two_processes_agree_with_their_log_after_a_long_uptime 103
check a_trace_that_is_not_json_is_refused
check a_span_with_no_end_is_noticed
check a_self_time_that_is_off_is_noticed
finish
