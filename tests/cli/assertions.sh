#!/bin/sh
# The assertions of common.sh and shell.sh fail when they should.
. tests/cli/common.sh

# holds JSON ASSERTION... and fails JSON ASSERTION...; JSON may have printf's escapes.
holds() {
    printf '%b\n' "$1" >out
    shift
    ("$@")
}
fails() { refuses holds "$@"; }

check holds '{"a": [{"b": 1}, {"b": "x y"}]}' is '.a[].b' '1 x y'
check fails '{"a": 1}' is .a 2
check holds '{"a": null}' is .a null
check fails '{"b": null}' is .a null
check holds '{"a": []}' is '.a[]' ''
check fails '{"b": []}' is '.a[]' ''
check holds '{"a": 9223372036854775807}' is .a 9223372036854775807
check fails '{"a": 9223372036854775806}' is .a 9223372036854775807
check fails '' is empty ''
check fails '{"a": 1} {"a": 1}' is .a 1
check fails '{"a": 1,}' is .a 1
check fails '{"a": 1, "b": nan}' is .a 1
check fails '{"a": 1, "b": -inf}' is .a 1
check fails '{"a": 1, "b": "\0377"}' is .a 1
check fails '{"a": 1, "b": "\033"}' is .a 1
check holds '{"a": -0.01}' near .a -0.03 0.03
check fails '{"a": 0.04}' near .a -0.03 0.03
check fails '{"a": -0.04}' near .a -0.03 0.03
check fails '{"a": null}' near .a -0.03 0.03
check fails '{}' near .a -0.03 0.03
check holds '' prints_exactly 'a b' echo a b
check fails '' prints_exactly '' false
check holds '' refuses false
check fails '' refuses true
check fails '' refuses ./missing
check fails '' refuses sh -c 'kill $$'
check fails '' lacks missing .
finish
