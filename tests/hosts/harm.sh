#!/bin/sh
# The host comes first: its descriptors, its heap, its signals and its thread-local storage.
. tests/shell.sh
. tests/hosts/common.sh

# host NAME LIBRARY...
host() {
    name=$1
    shift
    echo 'DEF_TIMER(WORK, "Work") DEF_TIMER(OTHER, "Other") DEF_COUNTER(CALLS, "Calls")' >timers.def
    compile "$CC" -I. -fno-builtin "$here/$name.c" "$@" -lm -o "$name"
}

all_outputs() { export TICKSLOT_LOG=log TICKSLOT_TRACE=trace TICKSLOT_OUTPUT=tables; }
kernels_in() { jq -j 'select(.kernel) | .kernel + " "' "$1"; }

# In each output.
has_second_kernel() {
    has log '"kernel":"second"'
    has tables '^kernel second'
    jq -e 'any(.[]; .name == "second")' trace >/dev/null
}

a_hosts_file_under_our_old_number_gets_only_its_own_bytes() {
    host unruly "$static"
    all_outputs
    ./unruly reuse assembly
    same "$(cat assembly)" xxxxxxxx
    same "$(kernels_in log)" 'first second '
    has_second_kernel
}

a_hosts_descriptor_for_the_same_file_stays_open() {
    host unruly "$static"
    TICKSLOT_LOG=/dev/null TICKSLOT_OUTPUT=/dev/null ./unruly reuse /dev/null
}

a_path_that_names_a_descriptor_is_not_followed_to_the_hosts_file() {
    host unruly "$static"
    TICKSLOT_LOG=/dev/stdout TICKSLOT_OUTPUT=/dev/null ./unruly replace-stdout assembly >log 2>errors
    same "$(kernels_in log)$(cat assembly)" 'first xxxxxxxx'
    same "$(cat errors)" 'tickslot: cannot write /dev/stdout: the program has closed it'
}

output_reaches_the_path_after_the_file_is_deleted() {
    host unruly "$static"
    all_outputs
    ./unruly run 'rm log trace tables'
    same "$(kernels_in log)" 'second '
    has_second_kernel
}

output_reaches_the_path_after_the_file_is_rotated() {
    host unruly "$static"
    all_outputs
    # shellcheck disable=SC2016 # for the shell that the host runs
    ./unruly run 'for file in log trace tables; do mv $file $file.1 && touch $file; done'
    same "$(kernels_in log.1)/$(kernels_in log)" 'first /second '
    has_second_kernel
}

output_goes_on_in_the_old_file_if_the_path_is_out_of_reach() {
    host unruly "$static"
    mkdir folder
    TICKSLOT_LOG=folder/log TICKSLOT_OUTPUT=tables ./unruly run 'mv folder moved' 2>errors
    same "$(kernels_in moved/log)$(cat errors)" 'first second '
}

a_size_limit_that_comes_late_gets_one_line() {
    host unruly "$static"
    { TICKSLOT_LOG=log TICKSLOT_OUTPUT=/dev/null ./unruly limit 2>&1 && echo 'went on'; } | cat >output
    same "$(cat output)" "tickslot: cannot write log: File too large
went on"
}

the_host_may_have() {
    host unruly "$static"
    all_outputs
    TICKSLOT_PRINT=kernels,phases,process TICKSLOT_IGC_DIR=. ./unruly "$1"
    has_second_kernel
}

large_records_from_four_processes_stay_whole_in_one_pipe() {
    host unruly "$static"
    TICKSLOT_LOG=/dev/stdout TICKSLOT_OUTPUT=/dev/null ./unruly much | dd bs=512 2>/dev/null >log
    same "$(jq 'select(.kernel | length == 8999) | 1' log | wc -l)" 800
}

a_stderr_that_does_not_block_loses_nothing_to_a_slow_reader() {
    host unruly "$static"
    ./unruly nonblocking 2>&1 </dev/null | dd bs=16 2>/dev/null >tables
    grep -q 'tickslot: some tables' tables || same "$(grep -c '^kernel n\{1999\} ' tables)" 200
    [ "$(grep -c '^kernel n' tables)" -gt 100 ]
}

a_stderr_that_is_not_read_holds_nobody_up_and_tells_of_the_loss() {
    host unruly "$static"
    mkfifo input
    ./unruly nonblocking 2>&1 <>input | {
        until [ -e printed ]; do sleep 0.1; done
        timeout 1 cat >early || :
        echo >input
        cat >late
    }
    same "$(grep -c '^tickslot: some tables were lost' late)" 1
    has late '^kernel last'
}

the_log_goes_on_if_the_host_opens_it_under_our_old_number() {
    host unruly "$static"
    TICKSLOT_LOG=log TICKSLOT_OUTPUT=/dev/null ./unruly read log
    same "$(kernels_in log)" 'first second '
}

a_driver_with_callbacks_survives_fork_handlers_and_exits_with_no_word_or_fault() {
    host exiting "$static"
    TICKSLOT_LOG=log TICKSLOT_PRINT=kernels timeout 60 ./exiting 2>errors
    same "$(kernels_in log)$(cat errors)" 'main worker '
    lacks log unmatched
}

a_plugin_with_much_thread_local_data_loads() {
    write_lists
    echo '_Thread_local char scratch[65536]; char *own(void) { return scratch; }' >data.c
    plugin first data.c "$static"
    compile "$CC" "$here/unloading.c" -ldl -o host
    ASAN_OPTIONS=detect_leaks=0 TICKSLOT_LOG=log ./host ./libfirst.so 1
    has log '"kernel":"first"'
}

a_program_and_its_library_share_one_list() {
    write_lists
    plugin first "$@"
    printf '%s\n' '#define TKS_DEFINE_TABLE' '#define TKS_LIST "timers.def"' '#include <tickslot/table.h>' \
        'void first(void); int main(void) { TIME_KERNEL("program"); TIME_SCOPE(OTHER); first(); }' >main.c
    compile "$CC" -Ifirst main.c ./libfirst.so "$@" -o host
    TICKSLOT_LOG=log TICKSLOT_PRINT=process ./host 2>summary
    same "$(grep -c '^process:' summary)" 1
    has summary '1    First work'
    same "$(jq -r 'select(.kernel == "first") | .outer' log)" program
}

each_copy_of_the_library_says_where_it_is() {
    write_lists
    plugin first "$static" -Wl,--exclude-libs,ALL
    printf '%s\n' '#define TKS_DEFINE_TABLE' '#define TKS_LIST "timers.def"' '#include <tickslot/table.h>' \
        'void first(void); int main(void) { TIME_KERNEL("program"); first(); }' >main.c
    compile "$CC" -Ifirst main.c ./libfirst.so "$static" -o host
    TICKSLOT_LOG=log ./host
    same "$(jq -j '"\(.kernel):\(.runtime) "' log)" 'first:libfirst.so program:null '
}

a_hosts_heap_counts_only_the_hosts_calls() {
    host own_heap "$@"
    all_outputs
    ./own_heap count >calls
    [ "$(cat calls)" -ge 5 ]
    same "$(jq -s 'map(.counters.CALLS // 0) | add' log)" "$(cat calls)"
}

a_handler_may_exit_while_the_hosts_heap_is_locked() {
    host own_heap "$@"
    status=0
    ./own_heap signal 2>tables || status=$?
    same "$status" 15
    all_outputs
    TICKSLOT_PRINT=kernels,process ./own_heap signal || status=$?
    same "$status" 15
    has log '"kernel":"interrupted".*"unfinished":true'
    TICKSLOT_LOG=missing/log ./own_heap signal 2>errors || status=$?
    same "$status" 15
    has errors 'cannot write missing/log: No such file'
}

check a_hosts_file_under_our_old_number_gets_only_its_own_bytes
check a_hosts_descriptor_for_the_same_file_stays_open
check a_path_that_names_a_descriptor_is_not_followed_to_the_hosts_file
check output_reaches_the_path_after_the_file_is_deleted
check output_reaches_the_path_after_the_file_is_rotated
check output_goes_on_in_the_old_file_if_the_path_is_out_of_reach
check a_size_limit_that_comes_late_gets_one_line
check the_host_may_have traps
check the_host_may_have leftovers
check large_records_from_four_processes_stay_whole_in_one_pipe
check a_stderr_that_does_not_block_loses_nothing_to_a_slow_reader
check a_stderr_that_is_not_read_holds_nobody_up_and_tells_of_the_loss
check the_log_goes_on_if_the_host_opens_it_under_our_old_number
check a_driver_with_callbacks_survives_fork_handlers_and_exits_with_no_word_or_fault
case $CFLAGS in *--coverage*) ;; *) check a_plugin_with_much_thread_local_data_loads ;; esac
check each_copy_of_the_library_says_where_it_is
for library in "$static" "$shared"; do
    # shellcheck disable=SC2086 # a list of flags
    check a_program_and_its_library_share_one_list $library
    # Sanitizers and coverage use the heap themselves, and need a larger stack.
    case $CFLAGS in *-fsanitize=* | *--coverage*) continue ;; esac
    # shellcheck disable=SC2086
    {
        check a_hosts_heap_counts_only_the_hosts_calls $library
        check a_handler_may_exit_while_the_hosts_heap_is_locked $library
    }
done
case $CFLAGS in *-fsanitize=* | *--coverage*) ;; *) check the_host_may_have stack ;; esac
finish
