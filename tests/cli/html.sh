#!/bin/sh
# The data in the page that html writes. page.sh uses the page.
. tests/cli/common.sh

# data_of OPTION... puts the data of the page of `log` into `out`.
data_of() {
    run html -o page.html "$@" log
    page_data page.html
}

# three_runs AWK: AWK makes the kernels of the run `r`, and may give them the key `of_run`.
three_runs() { made_up "for (r = 1; r <= 3; r++) { of_run = text(\"run\", r); $1 }" >log; }

a_kernel_is_ranked_once_and_its_stall_can_be_opened() {
    three_runs 'pass("A", r == 2 ? 90000 : 1000 + r); kernel("stalls", r, 0, of_run)
        pass("A", 2000 + r); kernel("steady", r, 0, of_run)'
    data_of
    is '.sections[0] | .ranked, (.listed[] | .name, .wall, .runs)' \
        '2 steady 2001 3 stalls 1001 3 stalls 90000 3'
    is '.sections[0].listed[2].fastest' 1
}

# Each timer has four numbers: its index, its self time, its total, and the time of that repeat.
each_timer_has_its_own_best_repeat() {
    three_runs 'pass("A", 1000 * r); pass("B", 400 - 100 * r, 900 - 100 * r); wall += r == 2 ? 5 : 50
        kernel("k", r, 0, of_run)'
    data_of
    is '.sections[0].listed[0].least[]' '0 1000 1000 1350 1 100 600 3150 -1 5 5 2205'
    data_of --timer B
    is '.sections[0].listed[0].least[0:4][]' '1 100 600 3150'
    is '.sections[0].listed[0].least | length' 8
}

a_pass_that_one_repeat_has_is_taken_from_it() {
    three_runs 'pass("A", 1000 * r); pass("RARE", r == 2 ? 70 : 0); kernel("k", r, 0, of_run)'
    data_of
    is '.sections[0].listed[0].least[4:8][]' '1 70 70 2070'
}

a_repeat_that_was_cut_short_is_not_the_best() {
    three_runs 'pass("A", r == 1 ? 10 : 1000 * r)
        kernel("k", r, 0, of_run (r == 1 ? key("unfinished", "true") : ""))'
    data_of
    is '.sections[0].listed[0] | .wall, .least[0:4][]' '2000 0 2000 2000 2000'
    is '.sections[0].listed[1] | .wall, .fastest' '10 0'
}

an_inner_kernel_points_to_the_listed_repeat_of_its_outer_one() {
    three_runs 'pass("A", 500 - r); kernel("inner", r, 0, of_run key("seq", 2) text("outer", "file") key("outer_seq", 1))
        pass("A", r == 3 ? 1500 : 1000 * r); kernel("file", r, 0, of_run key("seq", 1))'
    data_of
    is '.sections[0].listed | .[0].name, .[0].wall, .[1].name, .[1].wall, .[1].around' 'file 1000 inner 497 0'
}

# A path that was still running has the mark 1, and one too short to trust has 8.
marks_go_with_their_path() {
    made_up 'pass("LONG", 9000, 9100); pass("BRIEF", 100)
        kernel("k", 1, 0, key("scope_ps", 25000) key("tree", "[[-1,0,1,9000,1],[0,1,1,100,0]]"))' >log
    data_of
    is '.sections[0].listed[0].marks[]' '0 1 1 8'
    data_of --timer BRIEF
    is '.sections[0].listed[0] | .pass, .pass_marks, .chosen' '1 8 100'
}

check a_kernel_is_ranked_once_and_its_stall_can_be_opened
check each_timer_has_its_own_best_repeat
check a_pass_that_one_repeat_has_is_taken_from_it
check a_repeat_that_was_cut_short_is_not_the_best
check an_inner_kernel_points_to_the_listed_repeat_of_its_outer_one
check marks_go_with_their_path
finish
