# shellcheck shell=sh
# What the suites of hosts share.

# shellcheck disable=SC2034 # for the suites
here=$ROOT/tests/hosts static=$BUILD/libtickslot.a shared="-L$BUILD -ltickslot -Wl,-rpath,$BUILD"

# shellcheck disable=SC2086 # lists of flags
compile() {
    compiler=$1
    shift
    $compiler $CFLAGS -DMEASURE_COMPILATION_TIME -I"$ROOT/include" "$@" -pthread $LDFLAGS
}

# Both tables have the default name, and WORK has another value and label in each.
write_lists() {
    mkdir first second
    echo 'DEF_TIMER(WORK, "First work") DEF_TIMER(OTHER, "Other")' >first/timers.def
    echo 'DEF_TIMER(OTHER, "Other") DEF_TIMER(WORK, "Second work")' >second/timers.def
}

# plugin NAME LIBRARY...
plugin() {
    name=$1
    shift
    compile "$CC" -shared -fPIC -I"$name" -DPLUGIN="$name" "$here/plugin.c" "$@" -o "lib$name.so"
}
