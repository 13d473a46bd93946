#!/bin/sh
# `make demo` as a newcomer meets it. The tests edit one copy of the checkout, in this order.
# shellcheck source=tests/examples/tables.sh
. tests/examples/tables.sh

copy=$SCRATCH/checkout
mkdir -p "$copy/tests"
cp -R Makefile timers.def gen include src examples "$copy"
cp tests/tests.mk tests/packages.mk "$copy/tests"

# With no C++ compiler, pkg-config or tests/packages.sh to be had.
demo() { make -C "$copy" demo CFLAGS=-O0 CXX=false PKG_CONFIG=false "$@" >out 2>&1; }

edit() {
    sed "$2" "$copy/$1" >edited
    refuses cmp -s edited "$copy/$1"
    cp edited "$copy/$1"
}

prints_a_table_for_each_kernel() {
    demo || fail "$(cat out)"
    same "$(kernels out)" "$(lines gcd blur_h mandelbrot)"
    lacks out 'warning'
}

a_second_run_builds_nothing() {
    touch before
    demo
    same "$(find "$copy/build" -newer before -name '*.o')" ''
}

switching_modes_reuses_no_object() {
    demo RELEASE=1
    lacks out 'kernel|Parse|warning'
    has_no_tickslot "$copy/build/examples/off/kc"
    demo RELEASE=0
    row out 1 Parse
}

takes_other_kernels() {
    echo 'int mine(int a) { return a; }' >"it's mine.k"
    demo KERNELS="$PWD/it's mine.k"
    same "$(kernels out)" mine
}

# At the top of the list, so that an object that was not rebuilt would show the wrong labels.
a_line_and_a_scope_give_a_row() {
    edit timers.def 's/^DEF_TIMER(PARSE/DEF_TIMER(UNUSED, "Unused values")\n&/'
    edit examples/compiler/optimise.c 's/^static void remove_unused.*{$/& TIME_SCOPE(UNUSED);/'
    demo || fail "$(cat out)"
    row out 2 '    Unused values'
    row out 1 '  Liveness'
    demo RELEASE=1
    lacks out 'Unused values'
}

a_new_label_alone_is_picked_up() {
    edit timers.def 's/"Parse"/"Read and parse"/'
    demo
    row out 1 'Read and parse'
}

a_scope_with_no_line_fails_in_both_modes() {
    edit timers.def '/LIVENESS/d'
    for release in 0 1; do
        refuses demo RELEASE="$release"
        has out 'TIMER_LIVENESS'
    done
}

check prints_a_table_for_each_kernel
check a_second_run_builds_nothing
check switching_modes_reuses_no_object
check takes_other_kernels
check a_line_and_a_scope_give_a_row
check a_new_label_alone_is_picked_up
check a_scope_with_no_line_fails_in_both_modes
finish
