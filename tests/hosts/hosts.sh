#!/bin/sh
# Programs that hold the library in awkward ways: in plugins, twice over, and in C++.
. tests/shell.sh
. tests/hosts/common.sh
export TICKSLOT_LOG=log

call_both() {
    echo 'void first(void), second(void); int main(void) { first(); second(); first(); }' >main.c
    compile "$CC" main.c "$@" -o host
    TICKSLOT_PRINT=process ./host 2>summary
    same "$(grep -c '"kernel":"first".*"label":"First work","calls":1' log)" 2
    same "$(grep -c '"kernel":"second".*"label":"Second work","calls":1' log)" 1
    has summary ' 2 +First work'
    has summary ' 1 +Second work'
}

two_shared_libraries_each_keep_their_table() {
    write_lists
    plugin first "$@"
    plugin second "$@"
    call_both ./libfirst.so ./libsecond.so
}

two_static_libraries_each_keep_their_table() {
    write_lists
    for name in first second; do
        compile "$CC" -c -I"$name" -DPLUGIN="$name" -DTKS_NAME="$name" "$here/plugin.c" -o "$name.o"
    done
    call_both first.o second.o "$static"
}

a_plugins_figures_and_names_outlive_it() {
    write_lists
    plugin first "$@"
    compile "$CC" "$here/unloading.c" -ldl -o host
    # A plugin with a copy of the library frees that copy's memory only if it calls tks_release.
    [ "$*" != "$static" ] || export ASAN_OPTIONS=detect_leaks=0
    TICKSLOT_PRINT=process TICKSLOT_TRACE=trace prlimit --nofile=24 ./host ./libfirst.so 30 2>summary
    same "$(grep -c '"kernel":"first".*"label":"First work".*"label":"section"' log)" 30
    has summary ' First work'
    has trace '"name":"section"'
}

scopes_work_before_and_after_main() {
    write_lists
    compile "$CXX" -Ifirst "$here/lifetimes.cpp" "$@" -o host
    ./host 2>errors
    same "$(cat errors)" ''
    same "$(sed -n 's/.*"kernel":"\([a-z ]*\)".*"calls":1,.*/\1/p' log | sort | tr '\n' ,)" \
        'atexit handler,key destructor,static constructor,static destructor,thread,thread destructor,'
}

exceptions_leave_scopes_and_hooks_with_no_fault() {
    write_lists
    compile "$CXX" -Ifirst "$here/lifetimes.cpp" "$static" -o host
    ./host throw
    has log '"kernel":"thrown".*"wall_ns":2,.*"First work","calls":1,"total_ns":2,'
    has log '"kernel":"caught".*"wall_ns":4,'
    has log '"kernel":"hook before".*"wall_ns":4,'
    has log '"kernel":null.*"wall_ns":16,'
    lacks log 'abandoned'
}

the_hosts_fork_handlers_may_wait_for_a_thread_that_is_timing() {
    write_lists
    compile "$CC" -Ifirst "$here/forking.c" "$@" -o host
    TICKSLOT_OUTPUT=tables timeout 120 ./host
    has tables 'kernel under the lock'
}

for library in "$static" "$shared"; do
    for test in two_shared_libraries_each_keep_their_table a_plugins_figures_and_names_outlive_it \
        scopes_work_before_and_after_main \
        the_hosts_fork_handlers_may_wait_for_a_thread_that_is_timing; do
        # shellcheck disable=SC2086 # a list of flags
        check $test $library
    done
done
check a_plugins_figures_and_names_outlive_it -DRELEASE_AT_UNLOAD "$static"
check two_static_libraries_each_keep_their_table
check exceptions_leave_scopes_and_hooks_with_no_fault
finish
