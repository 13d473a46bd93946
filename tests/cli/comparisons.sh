# shellcheck shell=sh
# Logs to compare, for the suites of diff's several forms.
. tests/cli/common.sh

# runs COUNT FACTOR [AWK]: named runs of five kernels, with B slowed by FACTOR. AWK ends each run.
runs() {
    made_up "seed += $2 * 1000; for (r = 1; r <= $1; r++) {
        for (k = 1; k <= 5; k++) {
            pass(\"A\", jitter(8000 * k)); pass(\"B\", jitter(1000 * k) * $2)
            kernel(\"k\" k, r, k, text(\"run\", r))
        }
        ${3:-}
    }"
}

# temporary_files FACTOR: runs with a small kernel, and a large one whose name is never the same.
temporary_files() {
    made_up "for (r = 1; r <= 10; r++) {
        pass(\"A\", jitter(1000)); kernel(\"fixed\", r, 0, text(\"run\", r))
        pass(\"A\", jitter(90000) * $1); kernel(\"/tmp/cc$1\" r \".i\", r, 0, text(\"run\", r))
    }"
}

# edit FILTER FILE... changes each record with jq.
edit() {
    filter=$1
    shift
    for log; do
        jq --compact-output "$filter" "$log" >edited
        mv edited "$log"
    done
}
