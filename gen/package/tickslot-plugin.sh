#!/bin/sh
# Installed as tickslot-plugin. A plugin serves only the version of the compiler whose headers it was
# built with, so it is built here, from the sources that were installed.
set -eu

usage() {
    cat <<'END'
usage: tickslot-plugin [--link] [-o FOLDER] COMPILER
Builds the plugin that times the passes of this clang or gcc, and prints the flag that loads it.

Options:
  -o FOLDER   keep the plugin there, in place of ~/.cache/tickslot
  --link      print the flag for the link, which times LTO's back ends
  -h, --help  print this

Example:
  tickslot record -- make CXX=clang++ CXXFLAGS="-O2 $(tickslot-plugin clang++)"
END
}

die() {
    printf 'tickslot-plugin: %s\n' "$1" >&2
    exit 2
}

folder='' is_for_link='' compiler=''
while [ $# -gt 0 ]; do
    case $1 in
    -h | --help) usage && exit ;;
    --link) is_for_link=yes ;;
    -o) [ $# -gt 1 ] || die "-o needs a folder"; folder=$2 && shift ;;
    -*) die "there is no option $1; see 'tickslot-plugin --help'" ;;
    *) [ -z "$compiler" ] || die "it takes one compiler, with no flags"; compiler=$1 ;;
    esac
    shift
done
[ -n "$compiler" ] || die "it needs a compiler, as in: tickslot-plugin clang++"
path=$(command -v "$compiler") || die "there is no program $compiler"

macros=$("$compiler" -dM -E -x c /dev/null 2>/dev/null) || macros=
value_of() { printf '%s\n' "$macros" | sed -n "s/^#define $1 //p"; }

# Each find_ function sets `headers`, and the flags before the plugin's path.
find_clangs_headers() {
    [ -z "$(value_of __apple_build_version__)" ] || die "Apple's clang has no headers for plugins; use its -ftime-trace"
    [ "$version" -ge 14 ] || die "$compiler is clang $version, and the plugin needs 14 or later"
    [ -z "$is_for_link" ] || [ "$version" -ge 15 ] || die "lld loads plugins only from version 15; use its --time-trace"
    flag=-fpass-plugin=
    [ -z "$is_for_link" ] || flag=-Wl,--load-pass-plugin=
    for headers in "$("${LLVM_CONFIG:-false}" --includedir || :)" "$("$compiler" -print-resource-dir)/../../../include" \
        "$("llvm-config-$version" --includedir 2>/dev/null || :)" "$(llvm-config --includedir 2>/dev/null || :)"; do
        if grep -qs "^#define LLVM_VERSION_MAJOR $version\$" "$headers/llvm/Config/llvm-config.h"; then return; fi
    done
    die "found no headers of LLVM $version. Install llvm-$version-dev (Debian) or llvmdev=$version (conda-forge), or set LLVM_CONFIG"
}

find_gccs_headers() {
    flag=-fplugin=
    headers=$("$compiler" -print-file-name=plugin)/include
    [ -f "$headers/gcc-plugin.h" ] || die "found no headers for the plugins of $compiler. Install gcc-$version-plugin-dev (Debian)"
}

version=$(value_of __clang_major__)
if [ -n "$version" ]; then
    family=clang
    find_clangs_headers
else
    family=gcc version=$(value_of __GNUC__)
    [ -n "$version" ] || die "$compiler is neither clang nor gcc"
    find_gccs_headers
fi
headers=$(cd "$headers" && pwd -P)

prefix=$(dirname "$(readlink -f "$0")")/..
sources=$prefix/share/tickslot/$family-plugin
library="$prefix/@PREFIX_TO_LIBDIR@/libtickslot.a"

# The name changes with all that the plugin is built from, so an old one is never taken for it.
sum=$({
    echo "$headers" "$(value_of __VERSION__)"
    cat "$sources/plugin.cpp" "$prefix/include/tickslot/llvm.h" "$library"
} | cksum)
folder=${folder:-${XDG_CACHE_HOME:-$HOME/.cache}/tickslot}
mkdir -p "$folder" || exit 2
plugin=$(CDPATH='' cd "$folder" && pwd)/tickslot-$family$version-${sum%% *}.so

# The compiler that loads the plugin supplies its own symbols. It may build for another machine, so it
# does not build the plugin. gcc's headers need GMP's, which conda-forge puts beside it.
if [ ! -f "$plugin" ]; then
    trap 'rm -f "$plugin.$$"' EXIT
    trap 'exit 2' HUP INT TERM
    [ "$(uname)" = Darwin ] && lookup=-Wl,-undefined,dynamic_lookup || lookup=
    # shellcheck disable=SC2086 # CXX may have flags
    ${CXX:-c++} -std=c++17 -O2 -fPIC -fno-rtti -fno-exceptions -shared $lookup -DMEASURE_COMPILATION_TIME \
        -I"$prefix/include" -I"$sources" -I"$headers" -idirafter "${path%/*}/../include" -w \
        "$sources/plugin.cpp" "$library" -pthread -o "$plugin.$$" >&2 ||
        die "the plugin did not build with ${CXX:-c++}; CXX names another C++ compiler. For gcc, it needs GMP's headers"
    mv "$plugin.$$" "$plugin"
fi
printf '%s\n' "$flag$plugin"
