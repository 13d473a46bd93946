#!/bin/sh
# embed.sh NAME PAGE FILE...: prints C source for a page, as the bytes before and after its data.
# In PAGE, the lines @STYLE@, @DATA@ and @SCRIPT@ say where the .css files, the data and the .js files go.
set -eu
name=$1 page=$2
shift 2

array() {
    echo "const unsigned char ${name}_page_$1[] = {"
    od -A n -v -t u1 | sed 's/[0-9][0-9]*/&,/g'
    echo "0};"
}

# join_files ENDING FILE...
join_files() {
    ending=$1
    shift
    for file; do
        case $file in *"$ending") cat "$file" ;; esac
    done
}

{
    sed '/^@STYLE@/,$d' "$page"
    join_files .css "$@"
    sed -e '1,/^@STYLE@/d' -e '/^@DATA@/,$d' "$page"
} | array before_data

{
    sed -e '1,/^@DATA@/d' -e '/^@SCRIPT@/,$d' "$page"
    join_files .js "$@"
    sed '1,/^@SCRIPT@/d' "$page"
} | array after_data
