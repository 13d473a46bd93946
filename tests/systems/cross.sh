#!/bin/sh
# Systems that cannot be run here. zig brings the headers and the libc stubs of macOS and FreeBSD.
. tests/shell.sh

export ZIG_GLOBAL_CACHE_DIR="$BUILD/cross/cache" ZIG_LOCAL_CACHE_DIR="$BUILD/cross/cache"

# for_target TARGET ARGUMENT...: runs make. What it builds is in $built.
for_target() {
    target=$1 built=$BUILD/cross/$1
    shift
    make -sk -C "$ROOT" BUILD="$built" CC="zig cc -target $target" AR='zig ar' CFLAGS='-O0 -g0 -Werror' \
        PKG_CONFIG=false "$@"
}

# A program names the library that it was linked with as the loader will look for it.
a_program_links_with_each_installed_library() {
    link_name=$2 loaded_name=$3
    for_target "$1" install PREFIX="$PWD/usr" LIBDIR=lib DESTDIR= >/dev/null
    set -- zig cc -target "$1" -Iusr/include -I"$ROOT/tests/runtime" "$ROOT/tests/systems/appender.c"
    "$@" usr/lib/libtickslot.a -pthread -o static
    refuses grep -qF "$loaded_name" static
    "$@" "usr/lib/$link_name" -pthread -o shared
    tr '\0' '\n' <shared | grep -aqxF "$loaded_name"
    test -f "usr/lib/${loaded_name#*/}"
}

the_c_files_of_the_command_compile() {
    objects=$(cd "$ROOT" && printf '%s\n' src/cli/*/*.c | sed "s|^|$BUILD/cross/$1/|; s/c\$/o/")
    # shellcheck disable=SC2086 # a list of files
    for_target "$1" $objects
}

# Its CLOCK_MONOTONIC, number 6, moves in microseconds. CLOCK_UPTIME_RAW is number 8.
macos_reads_its_fine_clock() {
    zig cc -target aarch64-macos -O2 -g0 -S -emit-llvm "$ROOT/src/platform/posix.c" -o code
    sed -n '/^define.*@tks_os_monotonic_ns/,/^}/p' code >function
    has function '@clock_gettime\(i32 noundef 8,'
}

# No package has Android's headers. This is its path through the library, on Linux's headers and
# with the one function that it has in place of the two.
android_needs_nothing_that_it_lacks() {
    built=$BUILD/cross/android
    make -s -C "$ROOT" BUILD="$built" CFLAGS='-O0 -Werror' "$built/libtickslot.a" \
        CPPFLAGS='-D__ANDROID__ -include tests/systems/bionic.h'
    lacking='pthread_(setcancel|cancel|testcancel)|program_invocation|__progname'
    nm -u "$BUILD/libtickslot.a" >needs
    has needs "$lacking"
    nm -u "$built/libtickslot.a" >needs
    lacks needs "$lacking"

    echo 'const char *getprogname(void) { return "shaderc"; }' >bionic.c
    cc -I"$ROOT/include" -I"$ROOT/tests/runtime" "$ROOT/tests/systems/appender.c" bionic.c \
        "$built/libtickslot.a" -pthread -o app
    TICKSLOT_LOG=log ./app
    same "$(jq -r 'select(.kernel == "last").program' log)" shaderc
}

check a_program_links_with_each_installed_library aarch64-macos libtickslot.dylib @rpath/libtickslot.1.dylib
check a_program_links_with_each_installed_library x86_64-macos libtickslot.dylib @rpath/libtickslot.1.dylib
check a_program_links_with_each_installed_library x86_64-freebsd libtickslot.so libtickslot.so.1
for target in aarch64-macos x86_64-freebsd; do check the_c_files_of_the_command_compile $target; done
check macos_reads_its_fine_clock
check android_needs_nothing_that_it_lacks
finish
