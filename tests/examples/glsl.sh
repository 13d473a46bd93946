#!/bin/sh
# The GLSL example, on the real glslang and SPIR-V optimiser.
# shellcheck source=tests/examples/tables.sh
. tests/examples/tables.sh

shaders=$ROOT/examples/glsl/shaders
glsl() { "$BUILD/examples/on/glsl" "$@" >out 2>err; }
# -o: the program is built, perhaps with other flags than this make would use.
demo() { make -C "$ROOT" -o "$BUILD/examples/on/glsl" BUILD="$BUILD" demo-glsl "$@" >out 2>err; }
corpus() { sh "$ROOT/examples/glsl/corpus.sh" "$@"; }

the_demo_prints_a_table_for_each_shader() {
    demo
    same "$(kernels err)" "$(cd "$ROOT" && lines examples/glsl/shaders/*)"
    for stage in 'Read the file' 'Preprocess and parse' Link 'Generate SPIR-V' Validate Optimise; do
        same "$(count err " 1  $stage( ~)?\$")" 4
    done
    row err 1 '  loop-unroll'
    row err '[2-9]' '  eliminate-dead-code-aggressive'
    same "$(count err '^SPIR-V words before optimising: [1-9]')" 4
    has err 'Each optimiser pass ran alone'
    lacks err '^Fault'
}

only_the_first_shader_pays_for_set_up() {
    TICKSLOT_LOG=log glsl -q "$shaders"
    same "$(jq -r 'select(any(.timers[]; .id == "SET_UP")).kernel' log)" "$shaders/blur.frag"
}

passes_run_alone_give_what_the_pipeline_gives() {
    glsl "$shaders"
    mv out alone
    glsl --pipeline "$shaders"
    cmp alone out
    lacks err 'loop-unroll|ran alone'
}

a_bad_shader_is_reported_and_the_rest_go_on() {
    mkdir 'my shaders'
    lines '#version 450' 'void main() { nonsense(); }' >'my shaders/a.frag'
    printf '#\0v\0' >'my shaders/b.frag'
    cp "$shaders/fullscreen.vert" 'my shaders/c.vert'
    TICKSLOT_LOG=$PWD/log refuses demo SHADERS="$PWD/my shaders" "$@"
    has err 'a.frag:2: .nonsense'
    has err 'UTF-16'
    has err 'not every shader compiled'
    has out 'c.vert: compiled to'
    same "$(kernels err | wc -l)" 3
    same "$(jq -sc 'map(.faults) | add' log)" '{}'
}

reads_shaders_as_windows_saves_them() {
    { printf '\357\273\277' && awk '{ printf "%s\r\n", $0 }' "$shaders/blur.frag"; } >BLUR.FRAG
    glsl --pipeline . "$shaders/blur.frag"
    same "$(count out .) $(sed 's/.*: //' out | uniq | wc -l)" '2 1'
}

follows_includes() {
    echo 'const float k = 1.0;' >k.h
    lines '#version 450' '#extension GL_GOOGLE_include_directive : require' '#include "k.h"' \
        'void main() { gl_Position = vec4(k); }' >a.vert
    glsl a.vert
    row err 1 '  Read the file'
}

names_what_is_wrong_with_a_command() {
    refuses glsl missing
    has err 'missing: no such file'
    refuses glsl .
    has err 'holds no shader'
    refuses glsl --threads=0 "$shaders"
    has err 'threads must be from 1'
}

threads_and_processes_share_one_log() {
    corpus corpus 12
    TICKSLOT_LOG=$PWD/log demo SHADERS="$PWD/corpus" THREADS=2 PROCESSES=3
    same "$(jq -r '.kernel // empty' log | sort)" "$(lines "$PWD"/corpus/*)"
    same "$(kernels err | sort)" "$(lines "$PWD"/corpus/*)"
    same "$(jq -s 'map(.process) | unique | length' log)" 3
    same "$(jq -sc 'map(.faults) | add' log)" '{}'

    TICKSLOT_LOG=serial glsl -q "$PWD/corpus"
    work='select(.kernel) | [.kernel, .counters, ([.timers[] | select(.id != "SET_UP") | [.id, .calls]] | sort)]'
    for file in log serial; do jq -cS "$work" "$file" >"$file.work"; done
    same "$(count log.work PARSE)" 12
    same "$(sort log.work)" "$(sort serial.work)"
}

# Neither shader can be read until both are open, which takes two threads.
threads_compile_at_the_same_time() {
    mkfifo a.vert b.vert
    TICKSLOT_LOG=log timeout 120 "$BUILD/examples/on/glsl" -q --threads=2 a.vert b.vert &
    for pipe in b.vert a.vert; do timeout 120 cp "$shaders/fullscreen.vert" "$pipe"; done
    wait $!
    same "$(jq -s 'map(select(.kernel).thread) | unique | length' log)" 2
}

quiet_prints_nothing() {
    glsl --quiet "$shaders"
    same "$(cat out err)" ''
}

a_release_build_gives_the_same_results() {
    glsl "$shaders"
    prints_exactly "$(cat out)" "$BUILD/examples/off/glsl" "$shaders"
    has_no_tickslot "$BUILD/examples/off/glsl"
}

check the_demo_prints_a_table_for_each_shader
check only_the_first_shader_pays_for_set_up
check passes_run_alone_give_what_the_pipeline_gives
check a_bad_shader_is_reported_and_the_rest_go_on
check a_bad_shader_is_reported_and_the_rest_go_on THREADS=2 PROCESSES=3
check reads_shaders_as_windows_saves_them
check follows_includes
check names_what_is_wrong_with_a_command
check threads_and_processes_share_one_log
check threads_compile_at_the_same_time
check quiet_prints_nothing
check a_release_build_gives_the_same_results
finish
