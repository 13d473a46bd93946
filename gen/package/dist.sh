#!/bin/sh
# dist.sh NAME FOLDER: writes FOLDER/NAME.tar.gz with GNU tar, the same bytes for the same files.
set -eu
export LC_ALL=C
name=$1 output=$2/$1.tar
trap 'rm -f "$output" "$output.list"' EXIT
mkdir -p "$2"

if [ -e .git ]; then
    git ls-files >"$output.list"
    time=$(git log -1 --format=%ct)
else # an unpacked tarball
    cp .manifest "$output.list"
    time=$(date -r .manifest +%s)
fi

pack() {
    tar -f "$output" --format=ustar --owner=0 --group=0 --numeric-owner --mode=u+w,go-w,a+rX \
        --mtime="@${SOURCE_DATE_EPOCH:-$time}" "$@"
}
pack -c --transform "s|^|$name/|S" --verbatim-files-from -T "$output.list"
pack -r --transform "s|.*|$name/.manifest|" -C "$2" "$name.tar.list"
gzip -9nf "$output"
