#!/bin/sh
# What diff and ab print with --markdown. markdown_rendered.sh tests that names stay text.
# shellcheck disable=SC2016 # the backticks are Markdown's
. tests/cli/comparisons.sh

# agrees STATUS ARGUMENT...: the status is that of the text, and so is every sentence of either.
agrees() {
    expected=$1
    shift
    exits "$expected" diff "$@"
    { grep -Ev '^( |$)' out && sed -n 's/^tickslot: \(The [a-z]* log\)/\1/p' err; } | sort >said
    exits "$expected" diff --markdown "$@"
    sed -En 's/^(###|>|-) //p' out | tr -d '`' | sort | diff said -
    head -n 1 out | grep -q '^### '
}

the_verdict_comes_first_and_only_what_moved_is_listed() {
    runs 10 1 >old
    runs 10 1.3 >new
    agrees 1 old new
    has out '^### Regression in: `b`$'
    has out '^- Compared: 100% of the old time and 100% of the new.$'
    has out '^\| `b` \| 15\.[0-9] us \| 19\.[0-9] us \| \*\*\+[23][0-9]\.[0-9]%\*\* \| \+.* to \+.* \| \*\*regression\*\* \|$'
    has out '^\| `\(all time\)` .* same \|$'
    lacks out '`a`|`k1`'
    has out '^- Not listed: 1 timer \(1 same\), 5 kernels \(.*\); see --top all.$'
    agrees 0 new old
    has out '^### No regression. Improvement in: `b`$'
    agrees 0 old old
    has out '^### No regression: no change of 5% '
}

a_doubt_has_its_cause_and_its_remedy() {
    temporary_files 1 >old
    temporary_files 3 >new
    agrees 3 old new
    has out '^### Cannot judge: the true totals disagree'
    has out '^> If names differ'
    has out '^\| `\(true total\)` .*\*\*regression\*\* \|$'
    has out '^- Not listed: .*14 unmatched kernels \(7 new, 7 gone\)'
    runs 1 1 >old
    runs 1 3 >new
    agrees 3 old new
    has out '^\| `b` .* unknown \|$'
    has out '^\| `k5` .* unknown \| `b` \|$'
    sed 's/"kernel":"/&other\//' old >new
    agrees 3 old new
}

unfinished_kernels_trifles_and_unproven_rows_are_listed() {
    runs 10 1 >old
    sed '/"k5"/s/}$/,"unfinished":true}/' old >new
    agrees 1 old new
    has out '^\| `k5` .* \*\*unfinished in 10 of 10 new runs\*\* \|$'
    runs 10 1 'pass("TINY", jitter(50)); pass("GONE", 1); kernel("last", r, 0, text("run", r))' >old
    runs 10 1 'pass("TINY", jitter(100)); kernel("last", r, 0, text("run", r))' >new
    agrees 0 old new
    has out '^\| `tiny` .* regression \(trifle\) \|$'
    has out '^\| `gone` .* gone \|$'
    made_up 'for (r = 1; r <= 6; r++) { pass("A", 1000 * r); kernel("k", r) }' >noisy
    agrees 3 noisy noisy
    has out '^\| `\(all time\)` .* unproven \|$'
    has out '^> About [0-9,]+ runs a side'
}

what_a_log_lacks_is_in_the_markdown_itself() {
    runs 10 1 >old
    runs 10 1 'pass("A", 5); kernel("inner", r, 0, text("run", r) text("outer", "lost"))' >new
    agrees 3 old new
    has out '^> The new log lacks 10 kernels .*`lost`'
}

counts_have_their_unit_and_clock() {
    runs 2 1 >log
    edit '. + {v: 2, clock: "arena", unit: "bytes"}' log
    agrees 0 log log
    has out '^- Costs are in `bytes` by the `arena` clock.$'
    has out '^\| Timer \(self cost a run\) '
    edit '. + {clock: "blocks", unit: "blocks"}' log
    agrees 3 log log
    has out '^- Costs are in `blocks`.$'
    has out '^\| `k[1-5]` .* unproven \|'
}

# crowd FACTOR: 30 tables, each with 30 timers that move in 8 kernels that wait, and long names.
crowd() {
    made_up "long = sprintf(\"%300s\", \"\"); gsub(/ /, \"|\", long)
        for (r = 1; r <= 4; r++) for (t = 1; t <= 30; t++) for (k = 1; k <= 8; k++) {
            for (p = 1; p <= 30; p++) pass(long p, jitter(9000) * $1)
            kernel(\"start\" long (k < 7 + (t < 30) ? \"\" : $1) \"end\" k, r, 0,
                   text(\"run\", r) text(\"table\", long t) key(\"cpu_ns\", 1000))
        }"
}

it_is_short_whatever_the_logs_and_says_what_it_left_out() {
    crowd 1 >old
    crowd 2 >new
    exits 1 diff --markdown --group-by name old new
    has out '^- Not listed: .* 199 whole groups \(199 regression\)'
    [ "$(wc -c <out)" -lt 12000 ] || fail "$(wc -c <out) bytes"
    exits 1 diff --markdown old new
    [ "$(wc -c <out)" -lt 12000 ] || fail "$(wc -c <out) bytes"
    has out '^\| `[^`]*…[\|]+end[1-8]` '
    has out '^- Compared in 27 other tables: at the least, 7[45][.0-9]*% of the old time'
    has out '^- And 28 other notes on waiting'
    has out '^- Not listed: 27 totals'
    has out ' 890 timers'
    has out ' 204 kernels'
    exits 1 diff --markdown --top 1 old new
    has out ' 890 timers'
    has out ' 208 kernels'
    exits 1 diff --markdown --top all old new
    lacks out 'Not listed|other tables|other notes'
    [ "$(wc -c <out)" -le 65000 ] || fail "$(wc -c <out) bytes"
    [ "$(wc -c <out)" -gt 40000 ] || fail "$(wc -c <out) bytes"
    has out '^\*[0-9]+ more rows left out, to stay within what GitHub takes'
    has out '^- Compared in '
}

trifles_do_not_crowd_out_the_finding() {
    for factor in 1 2; do
        made_up "for (r = 1; r <= 10; r++) {
            for (p = 1; p <= 20; p++) pass(\"T\" p, jitter(100) * $factor)
            pass(\"BIG\", jitter(900000) / $factor); kernel(\"k\", r)
        }" >"log$factor"
    done
    agrees 0 log1 log2
    has out '^\| `big` .*\*\*improvement\*\*'
    has out '^- Not listed: 17 timers \(17 trifling\)'
}

json_and_markdown_exclude_each_other() {
    runs 2 1 >log
    exits 2 diff --json --markdown log log
    has err 'give only one'
    exits 2 ab --markdown --json 'touch ran' 'touch ran'
    refuses test -e ran
}

ab_prints_nothing_else_on_standard_output() {
    run ab --markdown -n 2 --prepare 'echo noise' 'echo noise; subject plain' 'echo noise; subject plain'
    has out '^### No regression'
    lacks out '^[^-#>|NV~]|^noise'
}

a_new_side_that_failed_is_told_beside_a_regression() {
    runs 1 1 | sed 's/,"run":"1"//' >quick
    runs 1 9 | sed 's/,"run":"1"//' >slow
    logs='sed "s/}\$/,\"run\":\"$TICKSLOT_RUN\"}/" >>"$TICKSLOT_LOG" <'
    exits 1 ab --markdown -i -n 3 "${logs}quick" "${logs}slow; false"
    has out '^> Also, the new command failed in more runs'
    exits 3 ab --markdown -i -n 3 "${logs}quick" "${logs}quick; false"
    has out '^### Cannot judge: the new command failed'
    lacks out Also
}

the_filters_are_named() {
    runs 10 1 >old
    runs 10 1.3 >new
    run diff --markdown --timer A --skip 'k[12]' old new
    has out '^> Filtered by `--timer A` `--skip k\[12\]`\.$'
}

a_long_name_keeps_its_file_before_its_tags() {
    runs 10 1 >old
    runs 10 3 >new
    edit '.kernel |= "/home/me/project/shaders/post/effects/of/all/kinds/" + . + ".frag"
        | .tags = {stage: "fragment", target: "amd/gfx1100", variant: "hdr_msaa4"}' old new
    exits 1 diff --markdown old new
    has out '^\| `[^`]*…[^`]*/k3.frag \[stage=fragment, target=amd/gfx1100, variant=hdr_msaa4\]` '
}

check the_filters_are_named
check a_long_name_keeps_its_file_before_its_tags
check the_verdict_comes_first_and_only_what_moved_is_listed
check a_doubt_has_its_cause_and_its_remedy
check unfinished_kernels_trifles_and_unproven_rows_are_listed
check what_a_log_lacks_is_in_the_markdown_itself
check counts_have_their_unit_and_clock
check it_is_short_whatever_the_logs_and_says_what_it_left_out
check trifles_do_not_crowd_out_the_finding
check json_and_markdown_exclude_each_other
check ab_prints_nothing_else_on_standard_output
check a_new_side_that_failed_is_told_beside_a_regression
finish
