#!/bin/sh
# Makes pages, and has page.js use each in headless Chromium. CHROMIUM names another browser.
# VIEWER holds the npm packages.
. tests/cli/common.sh
mkdir -p "$BUILD/tests/cli/screenshots"

browse() {
    run html -o page.html log
    NODE_PATH=$VIEWER/node_modules CHROMIUM=${CHROMIUM:-$(command -v chromium)} \
        node "$ROOT/tests/cli/page.js" "$1" "$PWD/page.html" "$BUILD/tests/cli/screenshots/$1.png"
}

the_views_work_together() {
    play plain
    browse views
}

names_stay_text() {
    play names
    browse names
}

tables_and_spawners_are_shown_apart() {
    cp "$ROOT/tests/cli/format-1.log" log
    browse sections
}

a_count_is_not_shown_as_time() {
    cp "$ROOT/tests/cli/format-2.log" log
    browse bytes
}

a_log_with_only_the_fixed_keys_makes_a_page() {
    made_up 'pass("OUTER", 100, 900); pass("INNER", 800); kernel("k", 1)' >log
    browse bare
}

a_timer_too_short_to_trust_is_marked() {
    made_up 'pass("LONG", 9000, 9100); pass("BRIEF", 100)
        kernel("k", 1, 0, key("scope_ps", 25000) key("tree", "[[-1,0,1,9000,0],[0,1,1,100,0]]"))' >log
    browse marks
}

a_log_with_no_named_kernel_makes_a_page() {
    echo '{"v":1,"kernel":null,"pid":1,"wall_ns":0}' >log
    browse unnamed
}

a_hundred_thousand_kernels_stay_usable() {
    made_up 'for (i = 1; i <= 100000; i++) {
        n = int(10 * 1000 ^ random()); pass("A", jitter(900 * n) + (i == 77777) * 1e9); pass("B", jitter(n * n))
        kernel("k" i, 1, n)
    }' >log
    browse large
}

check the_views_work_together
check names_stay_text
check tables_and_spawners_are_shown_apart
check a_count_is_not_shown_as_time
check a_log_with_only_the_fixed_keys_makes_a_page
check a_timer_too_short_to_trust_is_marked
check a_log_with_no_named_kernel_makes_a_page
check a_hundred_thousand_kernels_stay_usable
finish
