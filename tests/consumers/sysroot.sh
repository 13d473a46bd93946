#!/bin/sh
# An install that is staged in a sysroot, as for cross-compiling. pkgconf and freedesktop's pkg-config
# have different rules for one.
. tests/consumers/common.sh
export PATH="$STAGED/bin:$PATH"
# The compiler here has no --sysroot, so it needs the flags for /usr too.
export PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 PKG_CONFIG_ALLOW_SYSTEM_LIBS=1

# $1 is the program, $2 the prefix, and $3 the run path that it calls for.
flags_name_the_sysroot_once_and_the_run_path_never() {
    export PKG_CONFIG_SYSROOT_DIR="$PWD/sysroot" PKG_CONFIG_PATH="$PWD/sysroot$2/lib/pkgconfig"
    (cd "$ROOT" && BUILD=$BUILD SONAME=libtickslot.so.1 LINK_NAME=libtickslot.so CLI='' \
        sh gen/package/install.sh install "$PKG_CONFIG_SYSROOT_DIR" "$2" lib)
    "$1" --cflags --libs tickslot-blocks >flags
    lacks flags 'sysroot[^ ]*sysroot'
    ls "$("$1" --variable=makefile tickslot)" "$("$1" --variable=generator tickslot)"

    new_project build.sh blocks.sh
    for script in build.sh blocks.sh; do
        sed "/CLOCK/d; s/pkg-config/$1/" "$script" | sh -e
        same "$(objdump -p app | awk '/R(UN)?PATH/ { print $2 }')" "$3"
    done
}

# conda-forge's `pkg-config` is a script that adds --define-prefix, which is not for a sysroot.
for program in pkgconf pkg-config.bin; do
    check flags_name_the_sysroot_once_and_the_run_path_never $program /usr ""
    check flags_name_the_sysroot_once_and_the_run_path_never $program /opt/tickslot /opt/tickslot/lib
done
finish
