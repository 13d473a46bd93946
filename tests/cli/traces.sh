# shellcheck shell=sh
# For suites that write small traces.
. tests/cli/common.sh

# span NAME BEGIN END [DETAIL], in microseconds. As in LLVM's traces, the inner spans go first.
span() {
    printf '{"pid":7,"tid":%d,"ph":"X","ts":%d,"dur":%d,"name":"%s","args":{"detail":"%s"}},\n' \
        "${thread:-7}" "$2" $(($3 - $2)) "$1" "${4:-}"
}

# header PATH BEGIN END, as clang 19 writes it.
header() {
    printf '{"pid":7,"tid":7,"ts":%d,"cat":"Source","ph":"b","id":0,"name":"Source","args":{"detail":"%s"}},' "$2" "$1"
    printf '{"pid":7,"tid":7,"ts":%d,"cat":"Source","ph":"e","id":0,"name":"Source"},\n' "$3"
}

total() { printf '{"pid":7,"tid":8,"ph":"X","ts":0,"dur":%d,"name":"Total %s","args":{"count":1}},\n' "$2" "$1"; }

# Makes a trace of the events on standard input.
traced() {
    echo '{"traceEvents":['
    cat
    echo '{"pid":7,"tid":7,"ph":"M","name":"process_name","args":{"name":"clang"}}],"beginningOfTime":1700000000000000}'
}

# imported [OPTION...] imports the events on standard input, as the file `a`.
imported() {
    traced >a.json
    run import a.json -o log "$@"
}

small_trace() { span Frontend 0 "${1:-100}" | traced; }

# records FILTER prints a line for each record of the log, sorted and parted by "; ".
records() { without_run_lines log | jq -r "$1" | LC_ALL=C sort | sed '$!s/$/;/' | paste -sd' ' -; }
kernels_are() { same "$(records '"\(.kernel) \(.wall_ns / 1000)"')" "$1"; }

# timers_are 'ID CALLS TOTAL SELF ...', by name, in microseconds.
timers_are() {
    run report --json log
    is '.rows | map(select(.timer != "null")) | sort_by(.timer)[] | .timer, .calls, .total_ns / 1000, .self_ns / 1000' "$1"
}

# is_refused MESSAGE: for the file bad.json.
is_refused() {
    echo earlier >log
    small_trace 100 >good.json
    exits 2 import good.json bad.json -o log
    has err "bad.json.*$1"
    same "$(cat log)" earlier
    same "$(echo log*)" log
}
