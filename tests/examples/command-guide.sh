#!/bin/sh
# The commands that docs/command.md shows, on a smaller corpus.
. tests/shell.sh
page=$ROOT/docs/command.md
PATH=$BUILD:$BUILD/examples/on:$PATH

# On the real clock a comparison may come out either way, so it may exit with 1.
runs_or_finds_a_regression() {
    status=0
    sh "$1" >answer 2>errors || status=$?
    cat answer >>output
    [ "$status" = 0 ] || { [ "$status" = 1 ] && has answer '^Regression'; } ||
        fail "status $status: $(cat errors)"
}

each_command_of_the_four_questions_answers() {
    sh "$ROOT/examples/glsl/corpus.sh" shaders 12
    ln -s "$BUILD/examples/on" old
    ln -s "$BUILD/examples/on" new
    sed -n 's/^\$ //p' "$page" >commands
    while read -r command; do
        echo "$command" >one
        runs_or_finds_a_regression one </dev/null
    done <commands
    for answer in 'summed over 36 kernels in 3 processes' 'Worst kernel' 'One-off set-up.*effect_001' \
        '^Growth with size' '^10 old runs against 10 new runs; 12 named kernels'; do
        has output "$answer"
    done
}

the_gate_compares_two_builds_and_keeps_a_page() {
    mkdir -p base/build build
    ln -s "$BUILD/examples/on/glsl" base/build/compiler
    ln -s "$BUILD/examples/on/glsl" build/compiler
    sh "$ROOT/examples/glsl/corpus.sh" corpus 2
    sed -n '/^status=0$/,/^exit /p' "$page" >gate
    runs_or_finds_a_regression gate
    has output '^10 old runs against 10 new runs; 2 named kernels'
    has timing/new.html effect_002
}

check each_command_of_the_four_questions_answers
check the_gate_compares_two_builds_and_keeps_a_page
finish
