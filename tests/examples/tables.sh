# shellcheck shell=sh
# Reads the tables that the examples print, leaving out the times, which differ in every run.
# shellcheck source=tests/shell.sh
. tests/shell.sh

# The name in each table's heading.
kernels() { sed -n 's/^kernel \(.*\): [0-9.]* [a-z]*s\( .*\)\{0,1\}$/\1/p' "$1"; }

# row FILE CALLS LABEL: some table has this row. LABEL is a pattern, with its indentation.
row() { has "$1" "^ +[0-9.]+ [a-z]*s .* $2  $3( ~)?\$"; }

count() { grep -Ec -- "$2" "$1" || :; }

# lines ARGUMENT...: one to a line, to compare with a command's output.
lines() { printf '%s\n' "$@"; }

has_no_tickslot() {
    nm "$1" >symbols
    has symbols ' main$'
    lacks symbols ' [A-Z] tks_'
}
