#!/bin/sh
# Ten times the tables, threads or files are ten times the work, in instructions as valgrind counts them. Sorting may
# add a little. TABLES sets the smaller number.
. tests/cli/common.sh
few=${TABLES:-300}

# tables COUNT COUNTER: two runs, with a process for each table. COUNTER 0 leaves the size out.
tables() {
    made_up 'for (run = 1; run <= 2; run++) for (i = 1; i <= '"$1"'; i++) {
        pass("A", jitter(5000)); pass("B", jitter(9000)); pass("C", jitter(2000))
        kernel("k" i, i, '"$2"', text("table", "t" i) text("run", run) text("runtime", "lib.so"))
    }'
}

instructions() {
    valgrind --tool=cachegrind --cache-sim=no --cachegrind-out-file=counts tickslot "$@" >out 2>err ||
        [ $? != 2 ] || fail "tickslot $*: $(cat err)"
    sed -n 's/^summary: //p' counts
}

# grows_linearly COUNTER ARGUMENT...: the arguments name the file `log`.
grows_linearly() {
    counter=$1
    shift
    tables "$few" "$counter" >log
    small=$(instructions "$@")
    tables $((10 * few)) "$counter" >log
    large=$(instructions "$@")
    figures="tickslot $*: $small, then $large instructions"
    echo "$figures" >>"$BUILD/tests/cli/many_tables.figures"
    [ "$large" -gt $((5 * small)) ] || fail "$figures"
    [ "$large" -lt $((11 * small)) ] || fail "$figures"
}

# tears COUNT: one line, with that many records that are torn inside a string, each before a whole one.
tears() {
    seq "$1" | sed 's/.*/{"v":1,"kernel":"a{"v":1,"kernel":"k","pid":1,"wall_ns":5}/' | tr -d '\n'
}

a_tear_costs_no_more_in_a_longer_line() {
    tears 100 >log
    small=$(instructions report log)
    tears 1000 >log
    large=$(instructions report log)
    has out 'over 1,000 kernels'
    [ "$large" -lt $((11 * small)) ] || fail "$small, then $large instructions"
}

# threads COUNT, headers COUNT and files COUNT write traces into `build`.
threads() {
    awk -v count="$1" 'BEGIN { print "["; for (i = 0; i < count; i++)
        printf "{\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"ts\":0,\"dur\":5,\"name\":\"step %d\"},\n" \
            "{\"ph\":\"b\",\"pid\":1,\"id\":%d,\"ts\":0,\"name\":\"wait\"},\n", i, i, i }' >build/a.json
}

headers() {
    awk -v count="$1" 'BEGIN { print "["; for (i = 0; i < count; i++)
        printf "{\"ph\":\"X\",\"pid\":1,\"ts\":%d,\"dur\":%d,\"name\":\"Source\",\"args\":{\"detail\":\"%d.h\"}},\n",
            i, 2 * (count - i), i }' >build/a.json
}

files() {
    headers 3
    for i in $(seq "$1"); do cp build/a.json "build/$i.json"; done
}

# traces_grow_linearly MAKER ARGUMENT...: the arguments may name `build`, or `log` for its headers as kernels.
traces_grow_linearly() {
    maker=$1 small=
    shift
    mkdir build
    for count in "$few" $((10 * few)); do
        $maker "$count"
        run import --event Source build -o log
        small=${large:-} large=$(instructions "$@")
    done
    echo "tickslot $* on $maker: $small, then $large instructions" | tee -a "$BUILD/tests/cli/many_tables.figures"
    [ "$large" -gt $((3 * small)) ]
    [ "$large" -lt $((11 * small)) ]
}

rm -f "$BUILD/tests/cli/many_tables.figures"
check grows_linearly 7 report log
check grows_linearly 7 report --json --group-by name log
check grows_linearly 7 show --top all 'k*' log
check grows_linearly 7 outliers log
check grows_linearly 7 outliers --group-by name log
check grows_linearly 7 outliers --json --by N log
check grows_linearly 7 scaling --by N log
check grows_linearly 7 diff log log
check grows_linearly 7 html log
check grows_linearly 7 export folded log
check grows_linearly 0 export csv log # each table's counter would be a column in every row
check traces_grow_linearly threads import build -o imported
check traces_grow_linearly files import build -o imported
check traces_grow_linearly files overview build
check traces_grow_linearly headers overview build
check traces_grow_linearly headers outliers --inclusive --group-by name log
check a_tear_costs_no_more_in_a_longer_line
finish
