#!/bin/sh
# ab --together, and what record and ab measure from outside. Where the verdict is not the point,
# the commands log fixed figures, and a filter keeps their real time from being judged.
# shellcheck disable=SC2016 # the commands' variables are for their own shells
. tests/cli/common.sh

# logs NS prints a command that logs one kernel of that time, on the clock that is asked for.
logs() {
    made_up "pass(\"A\", $1); kernel(\"k\", 1, 0, text(\"clock\", \"@CLOCK\") text(\"run\", \"@RUN\"))" >"$1.record"
    echo "sed \"s/@CLOCK/\${TICKSLOT_CLOCK:-monotonic}/; s/@RUN/\$TICKSLOT_RUN/\" $1.record >>\"\${TICKSLOT_LOG:-/dev/null}\""
}

together() {
    expected=$1
    shift
    exits "$expected" ab --together --kernel k -n 2 "$@"
}

# in_pairs COMMAND prints one that does that only in the runs that have a log.
in_pairs() { echo "if [ \"\$TICKSLOT_LOG\" ]; then $1; fi"; }

# meets MINE THEIRS prints a command that fails unless the other is running too.
meets() {
    in_pairs "touch $1; n=0; until [ -e $2 ]; do sleep 0.05; [ \$((n += 1)) -lt 600 ] || exit 9; done"
}

is_gone() { refuses kill -0 "$(cat "$1")"; }
cores='sed -n "s/^Cpus_allowed_list:\s*//p" /proc/self/status'

both_run_at_once_on_one_core() {
    together 0 --prepare 'rm -f a b' "$(meets a b); $cores >>old.cores; $(logs 1000)" \
        "$(meets b a); $cores >>new.cores; $(logs 1000)"
    same "$(head -n 2 old.cores)" "$(head -n 2 new.cores)"
    same "$(head -n 2 old.cores | grep -c '^[0-9]*$')" 2
    same "$(tail -n 1 new.cores)" "$(sh -c "$cores")"
}

it_stays_within_an_affinity_mask() {
    last=$(sh -c "$cores" | sed 's/.*[-,]//')
    taskset -c "$last" tickslot ab --together -n 2 --kernel k "$cores >>cores; $(logs 1000)" "$(logs 1000)"
    same "$(sort -u cores)" "$last"
}

kept_logs_give_the_same_answer() {
    together 1 --keep logs "$(logs 1000)" "$(logs 2000)"
    has out '^2 pairs of runs, made together, and [0-9]+ a side by turns'
    has out '^Times are by the cpu clock'
    mv out said
    exits 1 diff --kernel k logs/old.log logs/new.log
    cmp said out
    same "$(jq -r '.outside.pair // empty' logs/old.log)" "$(jq -r '.outside.pair // empty' logs/new.log)"
    same "$(jq -s 'map(.wall_ns) | add' logs/new.log)" 4000
    same "$(jq -r .clock logs/new.log | sort -u)" cpu
}

noise_gets_more_pairs_unless_their_number_is_given() {
    exits 0 ab --together --kernel k "$(logs 1000)" "$(logs 1000)"
    has out '^10 pairs'
    noisy="if rm odd; then $(logs 400); else touch odd; $(logs 2500); fi"
    exits 3 ab --together --kernel k "$(logs 1000)" "$noisy"
    has out '^30 pairs'
    exits 1 ab --together --kernel k "$(logs 1000)" "$(logs 1200)"
    has out '^10 pairs'
    on_the_edge="if rm odd; then $(logs 1042); else touch odd; $(logs 1060); fi"
    exits 1 ab --together --kernel k "$(logs 1000)" "$on_the_edge"
    has out '^30 pairs'
    exits 3 ab --together --kernel k -n 10 "$(logs 1000)" "$noisy"
    has out '^10 pairs'
}

each_side_reads_all_of_the_input() {
    seq 50000 >numbers
    reads='cmp - numbers || exit 9'
    together 0 --input numbers "$reads; $(logs 1000)" "$reads; $(logs 1000)"
    seq 50000 | together 0 --input - "$reads; $(logs 1000)" "$reads; $(logs 1000)"
}

prepare_runs_before_the_pair() {
    together 0 --prepare 'echo both >>order' "echo run >>order; $(logs 1000)" "echo run >>order; $(logs 1000)"
    same "$(head -n 6 order | xargs)" 'both run run both run run'
    together 0 -p 'echo old >>two' -p 'echo new >>two' "echo run >>two; $(logs 1000)" "echo run >>two; $(logs 1000)"
    same "$(head -n 4 two | xargs)" 'old new run run'
}

lingers='sleep 60 & echo $! >pid.new; mv pid.new pid; wait'
once_it_lingers='until [ -e pid ]; do sleep 0.05; done'

a_failure_ends_the_other_side() {
    together 2 "$lingers; touch finished" "$once_it_lingers; echo broken; exit 7"
    has err '^broken$'
    has err 'the new command failed with status 7'
    lacks err 'the old command'
    is_gone pid
    rm pid
    together 2 "$once_it_lingers; exit 7" "$lingers; touch finished"
    is_gone pid
    refuses test -e finished
}

a_signal_ends_both_sides() {
    env --default-signal=INT tickslot ab --together "$lingers; touch finished" 'sleep 60; touch finished' &
    sh -c "$once_it_lingers"
    kill -"$1" $!
    status=0
    wait $! || status=$?
    same "$status" "$2"
    is_gone pid
    refuses test -e finished
}

a_new_side_that_hangs_or_aborts_is_a_regression() {
    old='mortal kernel=k start=Parse stop=Parse end'
    exits 1 ab --together --timeout 1 "$old" 'mortal kernel=k start=Parse hang'
    has out '^Regression in: k, which the new side left unfinished'
    has err 'new: mortal timed out in '
    exits 1 ab --together "sleep 0.5; $old" 'mortal kernel=k start=Parse crash'
    has out '^Regression in: k, which the new side left unfinished'
    lacks out 'mprovement'
}

a_new_wait_fails_by_turns() {
    exits 1 ab --together --json -n 2 "$(logs 1000)" "sleep 0.4; $(logs 1000)"
    is '.tables[0].verdict, .elapsed.verdict' 'same regression'
}

only_the_cpu_clock_will_do() {
    exits 2 ab --together --clock blocks 'touch ran' 'touch ran'
    has err 'runs on the cpu clock'
    refuses test -e ran
    exits 2 ab --together 'TICKSLOT_CLOCK=monotonic subject plain' 'subject plain'
    has err "logged on another clock than 'cpu'"
}

it_says_so_if_it_cannot_pin() {
    echo '#include <errno.h>
        int sched_setaffinity(void) { errno = EPERM; return -1; }' | cc -shared -fPIC -xc - -o refuse.so
    ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=$PWD/refuse.so exits 2 ab --together 'touch ran' 'touch ran'
    has err 'must pin both commands to one core, and cannot: Operation not permitted'
    refuses test -e ran
}

# trace MICROSECONDS
trace() {
    echo '{"traceEvents":[{"ph":"X","pid":1,"tid":1,"ts":0,"dur":'"$1"',"name":"Frontend"}]}' >"$1.trace"
}

each_side_gets_its_own_traces() {
    trace 1000
    trace 3000
    mkdir -p build/old build/new
    exits 1 ab --together --json -n 2 --timer Frontend --import build --rename '.*/=' \
        'cp 1000.trace build/old/a.json' 'cp 3000.trace build/new/a.json'
    is '.paired, (.rows[0] | .old_self_ns, .self_ns)' 'true 1000000 3000000'
    exits 1 ab --together -n 2 --timer Frontend --import build --rename '.*/=' \
        'cp 1000.trace build/old/a.json' 'cp 3000.trace build/new/a.json'
    has out "shared a core, so the traces' times are about twice"
    exits 2 ab --together --import build 'cp 1000.trace build/a.json' 'cp 3000.trace build/a.json'
    has err 'either command may have written build/a.json'
}

a_run_is_measured_from_outside() {
    run record -n 2 -o log -- sh -c 'subject plain; sleep 0.2; dd if=/dev/zero of=/dev/null bs=64M count=1'
    jq -s 'map(.outside // empty)' log >out
    is 'length, .[0].status' '2 0'
    is 'all(.elapsed_ns >= 2e8 + .cpu_ns / 2 and .cpu_ns > 0)' true
    near '.[0].peak_kib' 65536 90000
}

check both_run_at_once_on_one_core
check it_stays_within_an_affinity_mask
check kept_logs_give_the_same_answer
check noise_gets_more_pairs_unless_their_number_is_given
check each_side_reads_all_of_the_input
check prepare_runs_before_the_pair
check a_failure_ends_the_other_side
check a_signal_ends_both_sides TERM 143
check a_signal_ends_both_sides INT 130
check a_new_side_that_hangs_or_aborts_is_a_regression
check a_new_wait_fails_by_turns
check only_the_cpu_clock_will_do
check it_says_so_if_it_cannot_pin
check each_side_gets_its_own_traces
check a_run_is_measured_from_outside
finish
