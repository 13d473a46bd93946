# shellcheck shell=sh
# Questions about the file `log`, for the suites of this folder.
. tests/shell.sh
tickslot=$BUILD/tickslot

# Prints NAME=SIZE for each function, after joining its records by key.
sizes() {
    jq -rs 'map(select(.key)) | group_by([.kernel, .key]) |
        map("\(.[0].kernel)=\(map(.counters[]) | add)") | join(" ")' log
}

# paths KERNEL prints each path of its call trees once, as A/B/C. Null is the unnamed kernel.
paths() {
    jq -r --arg name "$1" 'select((.kernel // "null") == $name) | . as $record |
        def path($at): $record.tree[$at] as [$parent, $timer] |
            (if $parent < 0 then "" else path($parent) + "/" end) + $record.timers[$timer].label;
        path(range(.tree | length))' log | sort -u
}

# calls KERNEL TIMER
calls() {
    jq -s --arg name "$1" --arg timer "$2" '[.[] | select((.kernel // "null") == $name) |
        .timers[] | select(.label == $timer) | .calls] | add // 0' log
}

all_ended_in_order() {
    same "$(jq -c 'select(.faults != {} or .unfinished)' log)" ''
}

# The checks below take a compiler's command line, which ends with the option that loads the plugin.

write_source() {
    cat >source.cpp <<'END'
namespace space {
int twice(int x) { return 2 * x; }
int twice(long x) { return twice(static_cast<int>(x)); }
}
extern "C" int f(const int *items, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum += space::twice(items[i]);
    return sum;
}
END
}

each_function_is_one_kernel_inside_its_file() {
    write_source
    TICKSLOT_LOG=log "$@" -O2 -c source.cpp
    all_ended_in_order
    sizes >found
    has found '^f=[1-9][0-9]* space::twice\(int\)=[1-9][0-9]* space::twice\(long\)=[1-9][0-9]*$'
    same "$(jq -s 'map(select(.kernel == "f")) | length > 1' log)" true
    same "$(jq -s 'map(select(.counters != {})) | length' log)" 3
    same "$(jq -r 'select(.key) | .outer' log | sort -u)" source.cpp
    "$tickslot" outliers log >found
    has found ' of 4 kernels|^4 kernels'
}

the_object_file_is_the_same() {
    write_source
    TICKSLOT_LOG=log "$@" -O2 -c source.cpp -o timed.o
    "$1" -O2 -c source.cpp -o plain.o
    cmp timed.o plain.o
}

debug_information_adds_nothing_to_a_size() {
    write_source
    TICKSLOT_LOG=log "$@" -O2 -c source.cpp
    plain=$(sizes)
    rm log
    TICKSLOT_LOG=log "$@" -O2 -g -c source.cpp
    same "$(sizes)" "$plain"
}

an_unoptimised_build_is_timed() {
    write_source
    TICKSLOT_LOG=log "$@" -O0 -c source.cpp
    all_ended_in_order
    has log '"kernel":"source.cpp"'
}

it_is_silent_unless_asked() {
    write_source
    prints_exactly '' "$@" -O2 -c source.cpp
    prints_exactly '' env TICKSLOT_OFF=1 TICKSLOT_LOG=log "$@" -O2 -c source.cpp
    [ ! -s log ] || fail "a record with timers off: $(cat log)"
}

scaling_takes_each_generated_function_as_a_point() {
    counter=$1
    shift
    sh "$ROOT/examples/many-loops.sh" 8 >loops.c
    TICKSLOT_LOG=log "$@" -O1 -c loops.c
    "$tickslot" scaling --by "$counter" log >found
    has found ': 40 kernels, from '
}

check_plugin() {
    check each_function_is_one_kernel_inside_its_file "$@"
    check the_object_file_is_the_same "$@"
    check debug_information_adds_nothing_to_a_size "$@"
    check an_unoptimised_build_is_timed "$@"
    check it_is_silent_unless_asked "$@"
}

# the_demo_ranks_passes_and_functions TARGET PASS [VARIABLE=VALUE]
the_demo_ranks_passes_and_functions() {
    target=$1 pass=$2
    shift 2
    make -C "$ROOT" BUILD="$BUILD" DEMO_SOURCES=src/base/text.c DEMO_LOG="$PWD/log" "$target" "$@" >found
    has found "$pass"
    has found 'The slowest'
    has found ' in src/base/text.c'
}
