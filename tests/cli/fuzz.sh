#!/bin/sh
# Fuzzes the reader and the commands for RUNS inputs. An input that fails is left beside the fuzzer.
. tests/cli/traces.sh
. tests/cli/spots.sh

no_input_crashes_or_hangs() {
    fixture=$ROOT/tests/cli/format-1.log
    made_up 'for (r = 1; r <= 3; r++) for (n = 1; n <= 6; n++) {
        pass("A", jitter(90 * n * n)); pass("B", jitter(50)); pass("AC", 70 * n); kernel("k" n, r, n)
    }' | sed 's/"N"/"SIZE"/; s/"label":"[a-z]*","calls":1,//g' >runs
    {
        echo '[' && header ../a/./b.h 0 9 && span Declaration 8 12
        span InstantiateFunction 12 13 'n::f<E::a, const (lambda at a.c:1:2) &, v<>>(int)::L::operator<<int>'
        span OptFunction 13 14 "n::v1::f<(E)1, g() const::'lambda'() const&, v<char>>(int)::L::operator<<int>(int) [abi:x]"
        span OptFunction 14 15 "void __cdecl \`int __cdecl f(int)'::\`2'::v<struct S>::v<struct S>(void)"
        span 'CodeGen Function' 15 16 'f(int)::v<S>::v'
        echo '{"ph":"b","ts":-1.5,"id2":{"local":1},"name":"A"},{"ph":"B","ts":"3"},{"ph":"E","ts":4},'
    } >trace
    mkdir corpus
    for options in @ I n 9 L; do
        { printf %s "$options" && sed -n '3,4p;9p' "$fixture"; } >"corpus/nested$options"
        { printf %s "$options" && tail -n 6 "$fixture"; } >"corpus/end$options"
        { printf %s "$options" && cat runs && printf '\f' && sed 's/_ns":/&1/g' runs; } >"corpus/runs$options"
        { printf %s "$options" && sampled_run r | in_blocks && printf '\f' && build s 9 900 9 | in_blocks; } >"corpus/counts$options"
        { printf %s "$options" && cat "$ROOT/tests/cli/format-1-costs.log"; } >"corpus/costs$options"
        { printf %s "$options" && cat trace; } >"corpus/trace$options"
        { printf %s "$options" && sampled_run r; } >"corpus/samples$options"
    done
    grep -o '"[a-z_]*":' "$fixture" | sort -u | sed 's/"/\\"/g; s/.*/"&"/' >words
    printf '"%s"\n' 9223372036854775807 1e308 -1 null NaN '\\u0000' '\\ud83d' '\\ude00' '{\"v\":' >>words
    # Results live until exit, so each process takes only so many inputs. They share the corpus.
    batch=20000 left=$RUNS seed=1
    while [ "$left" -gt 0 ]; do
        now=$((left < batch ? left : batch))
        fuzz -runs="$now" -seed="$seed" -detect_leaks=0 -max_len=8000 -timeout=60 -dict=words \
            -close_fd_mask=3 -artifact_prefix="$BUILD/tests/cli/" corpus 2>err || fail "$(tail -n 60 err)"
        [ "$(sed -n 's/^Done \([0-9]*\) runs.*/\1/p' err)" -ge "$now" ] || fail "$(tail -n 60 err)"
        left=$((left - now)) seed=$((seed + 1))
    done
}

check no_input_crashes_or_hangs
finish
