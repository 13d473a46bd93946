#!/bin/sh
# gcc.sh GCC [installed]: the plugin for gcc, from the checkout or as tickslot-plugin builds it.
. tests/plugins/common.sh
gcc=$1
plugin=$BUILD/examples/on/gcc-plugin.so
if [ "$2" ]; then
    flag=$("$BUILD/tests/prefix/bin/tickslot-plugin" -o "$SCRATCH" "$gcc") || exit
    plugin=${flag#*=}
fi

compile() {
    TICKSLOT_LOG=log "$gcc" -fplugin="$plugin" "$@"
}

passes_belong_to_a_function_or_to_the_file() {
    write_source
    compile -O2 -c source.cpp
    same "$(calls f rtl-ira) $(calls f tree-cfg) $(calls f ipa-inline)" '1 1 0'
    same "$(calls source.cpp ipa-inline) $(calls source.cpp 'Front end')" '1 1'
    same "$(calls source.cpp rtl-ira)" 0
    same "$(calls f tree-pre) $(calls f rtl-pre)" '1 1'
}

a_pass_that_is_turned_off_has_no_row() {
    write_source
    compile -O2 -c source.cpp
    has log '"tree-dse"'
    rm log
    compile -O2 -fno-tree-dse -c source.cpp
    lacks log '"tree-dse"'
}

a_size_is_the_number_of_statements() {
    echo 'void g(void); void f(void) { g(); g(); g(); }' >source.c
    compile -O2 -c source.c
    same "$(sizes)" f=4
}

a_source_with_an_error_leaves_a_whole_record() {
    echo 'int f(void) { return missing; }' >source.c
    refuses compile -O2 -c source.c
    all_ended_in_order
    same "$(calls source.c 'Front end')" 1
}

the_back_end_of_lto_has_names_that_repeat() {
    write_source
    echo 'extern "C" int f(const int *, int); int main(int count, char **) { return f(&count, 1); }' >main.cpp
    compile -O2 -flto source.cpp main.cpp -o app
    all_ended_in_order
    same "$(calls main rtl-ira)" 1
    jq -r 'select(.tags.stage == "lto" and .outer == null).kernel' log >found
    has found 'app.ltrans0'
    lacks found /tmp/cc
}

check_plugin "$gcc" -fplugin="$plugin"
check scaling_takes_each_generated_function_as_a_point STATEMENTS "$gcc" -fplugin="$plugin"
check passes_belong_to_a_function_or_to_the_file
check a_pass_that_is_turned_off_has_no_row
check a_size_is_the_number_of_statements
check a_source_with_an_error_leaves_a_whole_record
check the_back_end_of_lto_has_names_that_repeat
[ "$2" ] || check the_demo_ranks_passes_and_functions demo-gcc 'tree-|rtl-'
finish
