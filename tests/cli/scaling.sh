#!/bin/sh
# What `scaling` prints where one line does not tell the story.
. tests/cli/common.sh

# sizes PROGRAM: 100 kernels of size n, from 50 to 50,000. PROGRAM is awk, and may set `more`.
sizes() {
    made_up 'for (i = 0; i < 100; i++) {
        n = int(50 * 1000 ^ (i / 99)); '"$1"'; kernel("k" i, 1, n, more)
    }' >log
}

first_row() { sed -n 3p out >row; }

a_pass_that_gives_up_is_shown_first() {
    sizes 'pass("STEADY", jitter(40 * n)); pass("CAPPED", jitter(n <= 5000 ? n * n : 2000))'
    run scaling --by N log
    first_row
    has row 'smallest [0-9]+ .* superlinear +capped$'
    has out '^capped: superlinear up to size 4,[0-9]{3};'
    run scaling --json --by N log
    near '.rows[0].exponent' 1.95 2.05
    near '.rows[0].small_end.to_size' 4600 5000
}

two_kinds_are_unknown_until_grouped() {
    sizes 'pass("A", jitter(n * (i < 50 ? 100 : 800)))
        more = key("tags", "{\"stage\":\"" (i < 50 ? "vertex" : "compute") "\"}")'
    run scaling --by N log
    has out 'no fit .* unknown +a$'
    has out '^a: .* Try --group-by stage'
    run scaling --json --by N log
    is '.rows[0] | .verdict, .exponent, .low, .doubt, .better_tag' 'unknown null null mixed stage'
    run scaling --json --by N --group-by stage log
    is '.rows[].verdict' 'linear linear'
    is '[.rows[].group] | sort[]' 'compute vertex'
    is '[.tables[].group] | sort[]' 'compute vertex'
    run scaling --by N --group-by stage log
    has out '^Group stage=vertex$'
    lacks out unknown
}

a_size_that_says_nothing_gives_way_to_a_counter_that_does() {
    sizes 'pass("STEADY", jitter(40 * n)); pass("SQUARE", jitter(n * n))'
    awk '{ sub(/"N":/, "\"BYTES\":" 20000 + NR * 37 % 101 * 4000 ",&"); print }' log >bytes
    run scaling --by BYTES bytes
    first_row
    has row 'unknown +square$'
    has out '^square: this size does not predict .* Try --by N, .* exponent (2\.0|1\.9)'
    run scaling --json --by BYTES bytes
    is '.rows[] | .verdict, .better_counter' 'unknown N unknown N'
}

the_text_leads_with_time_to_be_won_and_json_with_the_steepest() {
    sizes 'pass("STEEPEST", jitter(10 + n ^ 3 / 1e7))
        for (p = 1; p <= 10; p++) pass("P" p, jitter(p * p * n ^ 1.5))'
    run scaling --by N log
    first_row
    has row 'superlinear +p10$'
    run scaling --json --by N log
    is '.rows[0].timer' STEEPEST
    is '.rows | max_by(.to_win_ns).timer' P10
}

each_doubt_is_put_in_words() {
    sizes 'pass("KINDS", jitter(n * (i < 50 ? 100 : 800)))
        pass("LEVEL", jitter((n < 5000 ? n : 5000) ^ 2))
        pass("SPIKES", jitter(20 * n) + (i == 40 ? 1e9 : 0))
        pass("LATE", (1000 + (n / 1200) ^ 2) * (0.5 + random()))
        if (i < 3) pass("RARE", 100)'
    run scaling --by N log
    has out '^kinds: there are two kinds of kernel, and one costs (8\.[01]|7\.9) times'
    has out '^level: no one line fits; the exponent is (2\.0|1\.9). up to size [45],'
    has out '^spikes: most of its time is in a few kernels'
    has out '^late: it steepens in the largest kernels'
    has out '^rare: a fit needs 5 kernels'
    run scaling --json --by N log
    is '[.rows[].doubt] | sort[]' 'bent spiky steepening too_few two_kinds'
    is '[.rows[] | .verdict == "unknown" and .reason != "null"] | all' true
}

check a_pass_that_gives_up_is_shown_first
check two_kinds_are_unknown_until_grouped
check a_size_that_says_nothing_gives_way_to_a_counter_that_does
check the_text_leads_with_time_to_be_won_and_json_with_the_steepest
check each_doubt_is_put_in_words
finish
