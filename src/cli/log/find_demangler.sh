#!/bin/sh
# find_demangler.sh 'LLVM_CONFIG...' CXX [FLAG...]: prints two lines, the flags that compile and that
# link demangle.cpp with the newest of those LLVMs that this compiler can use. Both are empty if there is none.
configs=$1
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
echo 'int main() {}' >"$scratch/main.cpp"

for config in $configs; do
    version=$("$config" --version 2>/dev/null) && echo "${version%%.*} $config"
done | sort -rn >"$scratch/found"

while read -r _ config; do
    compile="-DHAS_LLVM_DEMANGLER -I$("$config" --includedir)"
    archive=$("$config" --libdir)/libLLVMDemangle.a
    # shellcheck disable=SC2086 # a list of flags
    if "$@" -std=c++17 $compile "${0%/*}/demangle.cpp" "$scratch/main.cpp" "$archive" -o "$scratch/a" 2>/dev/null; then
        printf '%s\n%s\n' "$compile" "$archive"
        exit
    fi
done <"$scratch/found"
echo "note: without LLVM (llvm-19-dev), 'tickslot import' leaves some symbols mangled" >&2
printf '\n\n'
