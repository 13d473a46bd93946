# shellcheck shell=sh
# What the command's shell suites share.
. tests/shell.sh
PATH=$BUILD:$BUILD/tests/cli:$PATH
unset NO_COLOR

# exits STATUS ARGUMENT...: runs tickslot, with its output in the files `out` and `err`.
exits() {
    wanted=$1 status=0
    shift
    tickslot "$@" >out 2>err || status=$?
    [ "$status" = "$wanted" ] || fail "tickslot $*: status $status, not $wanted: $(cat err out)"
}

run() { exits 0 "$@"; }

# is PATH VALUE and near PATH LOW HIGH look at the JSON in `out`; see json_get.c.
is() { same "$(json_get "$1" <out)" "$2"; }
near() {
    json_get "$1" <out | awk -v low="$2" -v high="$3" '{ exit !($0 >= low + 0 && $0 <= high + 0) }' ||
        fail "$1 is not from $2 to $3: $(cat out)"
}

# play SCENE [NUMBER] adds a scene of subject.c to the file `log`.
play() { TICKSLOT_LOG=log subject "$@"; }

# made_up PROGRAM prints a log with only the fixed keys. PROGRAM is awk, and calls what is below.
made_up() {
    awk '
    function random() { return (seed = (seed * 48271 + 11) % 2147483647) / 2147483647 }
    function jitter(ns) { return ns * (0.95 + 0.1 * random()) }
    function pass(id, ns, total) {
        timers = timers sprintf("%s{\"id\":\"%s\",\"label\":\"%s\",\"calls\":1,\"total_ns\":%.0f,\"self_ns\":%.0f}",
            timers ? "," : "", id, tolower(id), total ? total : ns, ns)
        wall += sprintf("%.0f", ns)
    }
    function kernel(name, pid, size, more) {
        printf "{\"v\":1,\"kernel\":%s,\"pid\":%d,\"wall_ns\":%.0f,\"timers\":[%s],\"counters\":{%s},\"faults\":{}%s}\n",
            name == "" ? "null" : "\"" name "\"", pid, wall, timers, size ? "\"N\":" int(size) : "", more
        timers = ""
        wall = 0
    }
    function key(name, value) { return ",\"" name "\":" value }
    function text(name, value) { return key(name, "\"" value "\"") }
    BEGIN { seed = 20240607; '"$1"' }'
}
