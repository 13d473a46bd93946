#!/bin/sh
# drivers.sh TOOLCHAIN WINE...: builds a driver and its host for Windows with CMake, and runs them.
. tests/shell.sh
toolchain=$1
shift
wine=$*
programs=$BUILD/windows-$toolchain
ROUNDS=100

# Wine's server ends soon after its last program, and one that connects just then may be turned away.
# So an idle program runs for as long as this script does.
# shellcheck disable=SC2086 # a command with its arguments
(while kill -0 $$; do sleep 1; done | $wine cmd) >/dev/null 2>&1 &

builds() {
    cmake -G Ninja -S "$ROOT/tests/windows" -B "$programs" -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
        --toolchain "$ROOT/tests/windows/$toolchain.cmake"
    cmake --build "$programs"
}

# shellcheck disable=SC2086 # a command with its arguments
host() { TICKSLOT_PRINT=process TICKSLOT_OUTPUT=tables timeout 600 $wine "$programs/host.exe" "$@"; }

records_of() { grep -c "\"kernel\":\"$1\".*}\$" log; }

# In about one exit in a hundred, Wine 8 faults in its own code as it kills a thread, and the process
# ends there with status 0. So a few summaries may be missing.
the_host_exits_while_threads_are_at_work() {
    TICKSLOT_LOG=log TICKSLOT_TRACE=trace TICKSLOT_TRACE_LIMIT=10M host exits "$1" "$ROUNDS" 2>errors
    test "$(grep -c '^process: ' tables)" -ge $((ROUNDS * 9 / 10))
    test "$(records_of last)" -ge $((ROUNDS * 9 / 10))
    has errors 'a record may be lost'
    has trace '"name":"shader"'
}

the_driver_is_loaded_and_unloaded() {
    TICKSLOT_LOG=log host unloads "$1" "$ROUNDS"
    same "$(grep -c '^process: ' tables)" "$ROUNDS"
    same "$(records_of shader)" $((4 * ROUNDS))
    same "$(records_of last)" "$ROUNDS"
    has tables ' opt::Pass::run'
}

a_kernel_outlasts_a_fiber_and_ends_with_its_thread() {
    TICKSLOT_LOG=log host fibers "$1"
    same "$(jq -c 'select(.kernel) | [.kernel, .outer, .unfinished, .at_exit]' log | tr -d '"\n')" \
        '[shader,null,null,null][shader,pipeline,null,null][pipeline,null,null,null][pipeline,null,true,null][last,null,null,null]'
    same "$(jq -s 'map(.faults | length) | add' log)" 0
}

paths_may_be_any_unicode() {
    mkdir 'папка 😀'
    cd 'папка 😀'
    LC_ALL=C.UTF-8 TICKSLOT_LOG='日志 ✓' TICKSLOT_RUN='Ωμέγα' host fibers "$1"
    same "$(jq -r .run '日志 ✓' | uniq)" 'Ωμέγα'
}

the_amalgamation_compiles() {
    sh "$ROOT/gen/package/amalgamate.sh" h >tickslot.h
    sh "$ROOT/gen/package/amalgamate.sh" c >tickslot.c
    command=$(jq -r 'map(select(.file | endswith("/tickslot.c")))[0].command' "$programs/compile_commands.json")
    mkdir -p tickslot/CMakeFiles/tickslot.dir
    eval "${command% *} tickslot.c"
}

check builds
check the_amalgamation_compiles
for driver in with-tickslot.dll with-shared.dll; do
    check the_host_exits_while_threads_are_at_work $driver
    check the_driver_is_loaded_and_unloaded $driver
    check a_kernel_outlasts_a_fiber_and_ends_with_its_thread $driver
    check paths_may_be_any_unicode $driver
done
finish
