#!/bin/sh
# The file that diff and ab write with --html, and the data in it. comparison_page.sh uses the page.
. tests/cli/comparisons.sh

is_a_page() { has "$1" '^</html>$'; }

the_page_changes_neither_the_output_nor_the_status() {
    runs 10 1 >old
    runs 10 1.3 >new
    for form in --top=1 --json --markdown; do
        exits 1 diff "$form" old new
        mv out alone
        exits 1 diff "$form" --html page.html old new
        cmp out alone
        is_a_page page.html
        rm page.html
    done
    sed 's/"kernel":"/&other\//' old >new
    exits 3 diff --html page.html old new
    is_a_page page.html
}

it_holds_all_that_json_does_whatever_top_says() {
    runs 10 1 'pass("A", 50000); kernel("removed", r, 1, text("run", r))' >old
    runs 10 1.3 'pass("A", 50000); kernel("added", r, 1, text("run", r))' >new
    exits 1 diff --json old new
    jq --sort-keys . out >wanted
    exits 1 diff --top 1 --html page.html old new
    page_data page.html
    jq --sort-keys 'del(.trees, .true_totals, .outside, .uneven, .breakdown, .moved_costs) | del(.. | objects | .says)' out |
        diff wanted -
}

a_log_is_never_overwritten() {
    runs 2 1 >log
    cp log other
    cp log kept
    ln -s log link
    for name in log ./link other; do
        exits 2 diff --html "$name" log log
        has err 'is a log'
    done
    { echo 'torn line' && cat kept; } >torn
    exits 2 diff --html torn log torn
    # shellcheck disable=SC2094 # that is the mistake
    exits 2 diff --html torn log - <torn
    has err 'is a log'
    cmp log kept
    cmp other kept
    exits 2 ab --keep logs --html logs/new.log 'touch ran' 'touch ran'
    has err 'needs another name'
    refuses test -e ran
}

standard_output_is_not_the_page() {
    runs 2 1 >log
    for name in - out /dev/stdout; do
        exits 2 diff --html "$name" log log
        has err 'a file of its own'
    done
    tickslot diff --html /dev/null log log >/dev/null
}

a_mistake_leaves_an_earlier_page() {
    runs 2 1 >log
    echo earlier >page.html
    exits 2 diff --html page.html log missing
    exits 2 diff --html page.html --timer NONE log log
    exits 2 ab --html page.html false false
    same "$(cat page.html)" earlier
    exits 2 diff --html fresh.html log missing
    same "$(echo ./*)" './err ./log ./out ./page.html'
}

ab_finds_a_bad_name_before_it_runs_anything() {
    mkdir folder
    for name in missing/page.html folder ''; do
        exits 2 ab --html "$name" 'touch ran' 'touch ran'
        has err "cannot write $name: "
        refuses test -e ran
    done
    run ab -n 2 --keep logs --html logs/page.html 'subject plain' 'subject plain'
    is_a_page logs/page.html
}

a_failed_write_is_an_error_and_loses_nothing() {
    runs 10 1 >log
    echo earlier >page.html
    (
        trap '' XFSZ
        ulimit -f 8
        exits 2 diff --html page.html log log
    )
    has err 'cannot write page.html: File too large'
    has out '^No regression'
    same "$(cat page.html)" earlier
    same "$(echo page*)" page.html
    mkdir folder
    exits 2 ab -n 2 --html folder/page.html --prepare 'rm -rf folder' 'subject plain' 'subject plain'
    has err 'cannot write folder/page.html'
    has out '^No regression'
}

a_link_stays_a_link_and_a_pipe_gets_the_page() {
    runs 2 1 >log
    echo earlier >page.html
    chmod 640 page.html
    ln -s page.html link
    run diff --html link log log
    is_a_page page.html
    same "$(find page.html -perm 640)" page.html
    mkfifo pipe
    cat pipe >piped &
    run diff --html pipe log log
    wait
    cmp piped page.html
}

the_tree_is_of_the_compared_kernels_in_a_typical_run() {
    nested 1 1 OLD >old
    nested 2 1 NEW >new
    exits 1 diff --html page.html old new
    page_data page.html
    is '.trees[0] | .flat, .paths[].timer' 'false FRONT HASH BACK HASH OLD NEW null'
    is '.trees[0].paths[] | .parent' '-1 0 -1 2 2 2 -1'
    is '.trees[0].paths[].presence' 'both both both both gone new both'
    is '.trees[0].paths[0] | .self_ns[], .total_ns[], .calls[]' '30000 30000 45000 60000 3 3'
    is '.trees[0].paths[1].change' '+100.0%'
    is '[.trees[0].paths[].self_ns[0]] | add' "$(values '.tables[0].old_total_ns')"
    is '[.trees[0].paths[].self_ns[1]] | add' "$(values '.tables[0].total_ns')"
}

# marked FRONT BACK STATUS OPTION...: with HASH slowed by so much under each, prints what has a verdict.
marked() {
    nested 1 1 OLD >old
    nested "$1" "$2" OLD >new
    shift 2
    wanted_status=$1
    shift
    exits "$wanted_status" diff --html page.html "$@" old new
    page_data page.html
    values '.trees[0].paths | to_entries[] | select(.value.has_verdict).key'
}

a_verdict_goes_only_to_the_paths_that_moved() {
    prints_exactly 1 marked 2 1 1
    prints_exactly 3 marked 1.02 2 1
    prints_exactly 3 marked 0.8 2 1
    prints_exactly '1 3' marked 2 1.2 1
    prints_exactly 1 marked 0.5 1 0
    prints_exactly '' marked 1.5 0.5 0
    prints_exactly '' marked 2 1 0 --threshold 60
}

only_chosen_timers_count_in_the_tree() {
    nested 1 1 OLD >log
    run diff --timer HASH --html page.html log log
    page_data page.html
    is '.trees[0].paths[] | .timer, .self_ns[0], .total_ns[0], .row >= 0' \
        'FRONT 0 15000 false HASH 15000 15000 true BACK 0 15000 false HASH 15000 15000 true OLD 0 0 false'
}

a_side_without_a_tree_makes_both_flat() {
    nested 1 1 OLD >old
    cp old new
    edit 'del(.tree)' old
    run diff --html page.html old new
    page_data page.html
    is '.trees[0] | .flat, (.paths[] | .timer, .presence)' 'true FRONT both HASH both BACK both OLD both null both'
}

# page_of OLD_AND_NEW... puts the data of their page into `out`, whatever the verdict.
page_of() {
    tickslot diff --html page.html "$@" >out 2>err || [ $? != 2 ]
    page_data page.html
}

# of_pass ID prints a filter for the pass's part of the breakdown.
of_pass() { echo ".breakdown.passes[.rows | map(.timer) | index(\"$1\")]"; }

# cells_of ID prints one for its cells, as [kernel, old, new, proof].
cells_of() { echo "(.kernels as \$k | $(of_pass "$1").cells | _nwise(4) | .[0] |= \$k[.].kernel)"; }

the_page_names_its_sides() {
    runs 2 1 >log
    for name in a b c d e; do cp log "$name"; done
    page_of a b c d e vs - <log
    is '.says.old' 'a, b, c and 2 more'
    is '.says.new' 'standard input'
    run ab -n 2 --html page.html 'subject plain' 'subject  plain'
    page_data page.html
    is '.says.old, .says.new' 'subject plain subject  plain'
}

a_pass_is_broken_down_by_kernel_and_noise_gets_no_verdict() {
    runs 10 1 >old
    runs 10 1.3 >new
    page_of old new
    is "$(cells_of B) | .[0], .[3]" 'k5 2 k4 2 k3 2 k2 2 k1 2'
    is "$(cells_of A)[3]" '0 0 0 0 0'
    is "$(of_pass B).notes" 'Kernels that show on their own that it grew by 5% or more: 5 of 5.'
    figures=$(values "$(cells_of B)[1:3][]")
    page_of --timer B old new
    is '.kernels[] | .old_total_ns, .total_ns' "$figures"
    is '.breakdown.passes | length' 1
    page_of new old
    is "$(of_pass B).notes" 'Kernels that show on their own that it shrank by 5% or more: 5 of 5.'
    runs 1 2 >new
    page_of old new
    is "$(cells_of B)[3]" '0 0 0 0 0'
}

a_kernel_hands_its_verdict_to_the_pass_that_moved() {
    runs 10 1 'pass("A", jitter(500)); pass("B", jitter(500)); kernel("small", r, 0, text("run", r))' >old
    runs 10 1.001 'pass("A", jitter(1000)); pass("B", jitter(500)); kernel("small", r, 0, text("run", r))' >new
    page_of old new
    is '.rows[].verdict' 'same same'
    is "($(cells_of A), $(cells_of B)) | select(.[3] > 0) | .[0], .[3], .[2] > 900" 'small 2 true'
}

an_exact_count_is_no_noise_unless_it_varies() {
    for more in 0 5; do
        made_up "for (r = 1; r <= 2; r++) {
            blocks = text(\"run\", r) text(\"clock\", \"blocks\") text(\"unit\", \"blocks\")
            pass(\"A\", 9000 + $more); kernel(\"steady\", r, 0, blocks)
            pass(\"A\", 9000 + 2 * r); kernel(\"varying\", r, 0, blocks)
        }" >"log$more"
    done
    page_of log0 log5
    is "$(cells_of A) | .[0], .[3]" 'steady 1 varying 0'
}

a_pass_says_what_its_kernels_do_not_hold() {
    runs 10 1 'pass("A", 1000); kernel("", r, 0, text("run", r))' >old
    runs 10 1 'pass("A", 90000); kernel("", r, 0, text("run", r))' >new
    page_of old new
    has out ': 0 of 5...Outside the kernels that are compared one by one: 1.0 us, then 90.0 us'
    nested 1 1 OLD >old
    nested 1 1 NEW >new
    page_of old new
    is "$(of_pass BACK).notes | test(\"also counts the timers inside\")" true
    is "$(cells_of NEW)[1:][]" '0 3000 1 0 3000 1 0 3000 1'
}

each_kernel_that_is_not_compared_has_its_cause() {
    many_kernels | sed 1d >old
    {
        many_kernels | sed '2d; 3s/}$/,"unfinished":true,"at_exit":true}/'
        made_up 'pass("A", 5); kernel("stray", 11, 0, text("run", 11))'
    } >new
    page_of old new
    is '.uneven | sort_by(.kernel)[] | .kernel, .change, .says.verdict + ";"' \
        'k1 null only in 9 of 10 old runs; k2 null only in 9 of 10 new runs; k3 null unfinished at exit; stray null in no whole run;'
    runs 10 1 | sed '1s/}$/,"unfinished":true}/' >log
    page_of log log
    is '.unmatched[].says.verdict, (.uneven | length)' 'unfinished in 1 of 10 new runs, and 1 old 0'
    runs 10 1 >old
    sed '1s/}$/,"folded":1}/' old >new
    page_of old new
    is '.uneven[] | .kernel, .says.verdict' 'k1 in the sums only'
    page_of --kernel 'k*' old new
    is '.uneven[] | .kernel, .says.verdict' 'k1 folded otherwise in some runs'
}

# 105,000 cells. P1 moves least, but by more in each later kernel.
of_very_many_cells_the_largest_are_kept() {
    for more in 0 1; do
        made_up "for (k = 1; k <= 3000; k++) {
            for (p = 1; p <= 35; p++) pass(\"P\" p, 9000 + $more * (p == 1 ? k : 9000 + k))
            kernel(\"k\" k, 1)
        }" >"log$more"
    done
    page_of log0 log1
    jq "{kept: [.breakdown.passes[].cells | length / 4] | add, note: .breakdown.left_out,
         least: $(of_pass P1).notes, first: first($(cells_of P1))}" out >summary
    mv summary out
    is '.kept, .first[0]' '100200 k3000'
    has out 'Not listed: 2,800 kernels in which it moved by 2.8 us or less'
    has out 'a pass that moved by 9.1 us or less may be left out'
}

check the_page_changes_neither_the_output_nor_the_status
check it_holds_all_that_json_does_whatever_top_says
check a_log_is_never_overwritten
check standard_output_is_not_the_page
check a_mistake_leaves_an_earlier_page
check ab_finds_a_bad_name_before_it_runs_anything
check a_failed_write_is_an_error_and_loses_nothing
check a_link_stays_a_link_and_a_pipe_gets_the_page
check the_tree_is_of_the_compared_kernels_in_a_typical_run
check a_verdict_goes_only_to_the_paths_that_moved
check only_chosen_timers_count_in_the_tree
check a_side_without_a_tree_makes_both_flat
check the_page_names_its_sides
check a_pass_is_broken_down_by_kernel_and_noise_gets_no_verdict
check a_kernel_hands_its_verdict_to_the_pass_that_moved
check an_exact_count_is_no_noise_unless_it_varies
check a_pass_says_what_its_kernels_do_not_hold
check each_kernel_that_is_not_compared_has_its_cause
check of_very_many_cells_the_largest_are_kept
finish
