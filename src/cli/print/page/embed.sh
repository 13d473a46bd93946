#!/bin/sh
# embed.sh PAGE STYLE SCRIPT...: prints C source for the page, as the bytes before and after its data.
# In PAGE, the lines @STYLE@, @DATA@ and @SCRIPT@ say where each goes.
set -eu
page=$1 style=$2
shift 2

array() {
    echo "const unsigned char $1[] = {"
    od -A n -v -t u1 | sed 's/[0-9][0-9]*/&,/g'
    echo "0};"
}

{
    sed '/^@STYLE@/,$d' "$page"
    cat "$style"
    sed -e '1,/^@STYLE@/d' -e '/^@DATA@/,$d' "$page"
} | array page_before_data

{
    sed -e '1,/^@DATA@/d' -e '/^@SCRIPT@/,$d' "$page"
    cat "$@"
    sed '1,/^@SCRIPT@/d' "$page"
} | array page_after_data
