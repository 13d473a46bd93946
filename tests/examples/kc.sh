#!/bin/sh
# The example compiler: its code, its errors, its pass hooks and its reports.
# shellcheck source=tests/examples/tables.sh
. tests/examples/tables.sh

sample=$ROOT/examples/compiler/sample.k
kc() { "$BUILD/examples/on/kc" -o out.c "$@" 2>err; }
release_kc() { "$BUILD/examples/off/kc" -o out.c "$@" 2>err; }

# run CODE STATEMENTS: builds the kernels in CODE with a main, and runs it.
run() {
    printf '#include <stdio.h>\n#include "%s"\nint main(void) { %s }\n' "$1" "$2" >main.c
    cc -w -fwrapv main.c -o main
    ./main
}

# ---- The code ----

the_sample_computes_known_values() {
    kc "$sample"
    same "$(run out.c 'printf("%d %d %d %d %d", gcd(1071, 462), blur_h(0, 16, 32, 64, 128),
        blur_h(-9, -9, -9, -9, -9), blur_h(999, 999, 999, 999, 999), mandelbrot(2, 50));')" \
        '21 40 0 255 2'
    grid='printf("%d", mandelbrot(40, 30));'
    run "$sample" "$grid" >expected
    run out.c "$grid" >actual
    cmp expected actual
}

random_kernels_compute_what_cc_makes_of_them() {
    LARGEST=300 sh "$ROOT/examples/compiler/corpus.sh" 60 "$1" >corpus.k
    kc corpus.k
    has out.c 'stack\['
    calls=$(sed -n 's/^int \(kernel_[0-9]*\).*/printf("%d\\n", \1(i, i * 40503, 7 - i * i));/p' corpus.k)
    run corpus.k "for (int i = -10; i < 10; i++) { $calls }" >expected
    run out.c "for (int i = -10; i < 10; i++) { $calls }" >actual
    same "$(count expected .)" 1200
    cmp expected actual
}

the_optimisations_do_their_work() {
    echo 'int f(int a, int b) { int unused = a - b; return (a * b + 2 * 3) ^ (a * b); }' >f.k
    kc f.k
    same "$(count out.c ' \* ')" 1
    has out.c ' \+ 6;'
    lacks out.c ' - '
}

a_release_build_writes_the_same_code_and_no_table() {
    kc "$sample"
    mv out.c timed.c
    release_kc "$sample"
    cmp timed.c out.c
    same "$(cat err)" ''
    has_no_tickslot "$BUILD/examples/off/kc"
}

# ---- Errors ----

rejects() {
    printf '%b' "$1" >bad.k
    refuses kc -q bad.k
    has err "^bad.k:$2"
}

windows_text_gives_the_same_code() {
    kc "$sample"
    mv out.c plain.c
    { printf '\357\273\277' && awk '{ printf "%s\r\n", $0 }' "$sample"; } >windows.k
    kc windows.k
    cmp plain.c out.c
}

names_a_file_that_it_cannot_use() {
    refuses kc missing.k
    has err 'cannot read missing.k: No such file'
    refuses kc -o missing/out.c "$sample"
    has err 'cannot write missing/out.c: No such file'
}

# ---- Tables ----

each_kernel_has_a_table_of_its_own() {
    kc "$sample"
    same "$(kernels err)" "$(lines gcd blur_h mandelbrot)"
    same "$(count err ' 1  Parse')" 3
    row err 2 '  Constant folding'
    row err 1 '  Liveness'
    has err '^Spills: [1-9]'
    lacks err '^Fault'
}

logs_one_record_a_kernel() {
    TICKSLOT_LOG=log kc "$@" "$sample"
    same "$(cut -d '"' -f 6 log)" "$(lines gcd blur_h mandelbrot)"
}

phases_are_listed_as_they_complete() {
    TICKSLOT_PRINT=phases TICKSLOT_FOCUS=gcd kc -q "$sample"
    round=$(lines 'Constant folding' 'Common subexpressions' 'Dead code')
    same "$(sed -n 's/: [0-9.]* ms$//p' err)" \
        "$(lines Parse "$round" "$round" Optimise Check Liveness 'Register allocation' Emit)"
}

# ---- Pass hooks ----

dump_six() {
    echo 'int six(void) { return 2 * 3; }' >six.k
    kc -q "$@" six.k
}

dumps_before_each_pass() {
    dump_six --dump-before-each
    round=$(lines 'Constant folding' 'Common subexpressions' 'Dead code')
    same "$(sed -n 's/^; six before //p' err)" \
        "$(lines Parse "$round" "$round" Check 'Register allocation' Emit)"
    same "$(count err '2 \* 3')" 1
}

dumps_after_a_chosen_pass() {
    dump_six --dump-after=Parse
    same "$(cat err)" "$(lines '; six after Parse' '    v1 = 2 * 3' '    return v1')"
    refuses dump_six --dump-after=Lex
    has err "no pass is called 'Lex'"
}

dumps_at_the_end() {
    dump_six --dump-at-end
    same "$(cat err)" "$(lines '; six at the end' '    return 6')"
}

dumps_the_kernel_that_fails_and_goes_on() {
    lines 'int bad(int a) { return a / (1 - 1); }' 'int good(int a) { return a; }' >two.k
    refuses kc --dump-on-failure two.k
    same "$(grep '^;' err)" '; bad failed in Check'
    has err '^    v[0-9]+ = v[0-9]+ / 0$'
    same "$(kernels err)" "$(lines bad good)"
    same "$(grep -o '^int [a-z]*' out.c)" 'int good'
    lacks err '^Fault'
}

a_release_build_says_that_it_has_no_hooks() {
    refuses release_kc --dump-at-end "$sample"
    has err 'release build'
}

# ---- Reports ----

totals_across_all_functions() {
    kc --timing "$sample"
    same "$(kernels err)" ''
    has err '^process: .* 3 named kernels'
    row err 3 Parse
    row err 6 '  Dead code'
    row err 6 'Dead code'
    has err '^Instructions parsed: 120$'
}

summarises_each_function() {
    TICKSLOT_LOG=log TICKSLOT_TRACE=trace kc --timing-funcs "$sample" "$sample"
    for name in gcd blur_h mandelbrot; do row err 2 "$name"; done
    lacks err Parse
    has log '"table":"per-function summary".*"label":"blur_h","calls":2'
    has trace 'per-function summary'
}

gives_both_reports_at_once() {
    kc --timing --timing-funcs "$sample"
    row err 3 Parse
    row err 1 mandelbrot
}

focuses_on_some_functions() {
    kc --timing-focus='blur*,3:3' "$sample"
    same "$(kernels err)" "$(lines blur_h mandelbrot)"
}

# self_figures CLOCK PROGRAM: each timer's label and own figure, for corpus.k.
self_figures() {
    rm -f log
    TICKSLOT_CLOCK=$1 TICKSLOT_LOG=log "$BUILD/examples/$2" -q -o out.c corpus.k
    jq -s '[.[].timers[]] | group_by(.id) | map({(.[0].id): map(.self_ns) | add}) | add' log
}

the_allocator_s_clock_shows_bytes_by_pass() {
    echo 'int f(int a) { return a; }' >corpus.k
    TICKSLOT_CLOCK=allocated kc corpus.k
    has err '^kernel f: [0-9,]+ bytes by the allocated clock'
    self_figures allocated on/kc >bytes
    # Folding takes an int for the one value and for "none", in each of two rounds.
    same "$(jq -c '[.FOLD, .CHECK, .EMIT]' bytes)" '[16,0,0]'
}

extra_work_goes_to_one_pass_and_changes_no_code() {
    sh "$ROOT/examples/compiler/corpus.sh" 10 >corpus.k
    self_figures blocks blocks/kc >old
    mv out.c old.c
    self_figures blocks blocks/kc | diff old -
    self_figures blocks blocks/kc-plus-2 >new
    cmp old.c out.c
    same "$(jq 'del(.FOLD, .OPTIMISE)' new)" "$(jq 'del(.FOLD, .OPTIMISE)' old)"
    same "$(jq -s '100 * (.[1].FOLD / .[0].FOLD - 1) | round' old new)" 2
}

check the_sample_computes_known_values
check random_kernels_compute_what_cc_makes_of_them 1
check random_kernels_compute_what_cc_makes_of_them 2
check the_optimisations_do_their_work
check a_release_build_writes_the_same_code_and_no_table
check rejects '' '1: error: the file holds no kernel'
check rejects 'int f(void) {\r\n return x; }' "2: error: undeclared name at 'x'"
check rejects 'int f(void) { return 1;' "1: error: expected '}' at the end"
check rejects 'int f(int a) { if (a) return 1; }' '1: error: this kernel can end without a return'
check rejects 'int f(int a) {\n return a << 32; }' '2: error: a shift must be by 0 to 31'
check rejects 'i\0000n\0000t\0000' '1: error: the file is UTF-16'
check windows_text_gives_the_same_code
check names_a_file_that_it_cannot_use
check each_kernel_has_a_table_of_its_own
check logs_one_record_a_kernel
check logs_one_record_a_kernel --quiet
check phases_are_listed_as_they_complete
check dumps_before_each_pass
check dumps_after_a_chosen_pass
check dumps_at_the_end
check dumps_the_kernel_that_fails_and_goes_on
check a_release_build_says_that_it_has_no_hooks
check totals_across_all_functions
check summarises_each_function
check gives_both_reports_at_once
check the_allocator_s_clock_shows_bytes_by_pass
check extra_work_goes_to_one_pass_and_changes_no_code
check focuses_on_some_functions
finish
