#!/bin/sh
# Fuzzes the reader and the commands for RUNS inputs. An input that fails is left beside the fuzzer.
. tests/cli/common.sh
. tests/cli/spots.sh

no_input_crashes_or_hangs() {
    fixture=$ROOT/tests/cli/format-1.log
    made_up 'for (r = 1; r <= 3; r++) for (n = 1; n <= 6; n++) {
        pass("A", jitter(90 * n * n)); pass("B", jitter(50)); pass("AC", 70 * n); kernel("k" n, r, n)
    }' | sed 's/"N"/"SIZE"/; s/"label":"[a-z]*","calls":1,//g' >runs
    mkdir corpus
    for options in @ I n 9 L; do
        { printf %s "$options" && sed -n '3,4p;9p' "$fixture"; } >"corpus/nested$options"
        { printf %s "$options" && tail -n 6 "$fixture"; } >"corpus/end$options"
        { printf %s "$options" && cat runs && printf '\f' && sed 's/_ns":/&1/g' runs; } >"corpus/runs$options"
        { printf %s "$options" && sampled_run r | in_blocks && printf '\f' && build s 9 900 9 | in_blocks; } >"corpus/counts$options"
        { printf %s "$options" && cat "$ROOT/tests/cli/format-1-costs.log"; } >"corpus/costs$options"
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
