# shellcheck shell=sh
# A COMPILER here is a command with its language, such as "clang -xc++ -std=c++11".
. tests/shell.sh

# shellcheck disable=SC2034 # for the suites
HERE=$ROOT/tests/source
ON=-DMEASURE_COMPILATION_TIME

generate() { "${PYTHON:-python3}" "$ROOT/gen/tickslot-gen" "$@"; }

# The generated files that most tests share are made once, in SCRATCH.
# shellcheck disable=SC2086 # COMPILER is several words
compile() {
    compiler=$1
    shift
    $compiler -I. -I"$SCRATCH" -I"$ROOT/include" "$@"
}

# program COMPILER ARGUMENT...: builds `app`, with the library.
program() { compile "$@" -xnone "$BUILD/libtickslot.a" -pthread -o app; }

# rejects PATTERN COMMAND...: the command fails, and says why.
rejects() {
    pattern=$1
    shift
    refuses "$@" 2>errors
    has errors "$pattern"
}

# The warnings that a strict project turns on, as errors.
strict() {
    echo -Werror -Wall -Wextra -Wshadow -pedantic -Wconversion -Wsign-conversion -Wundef \
        -Wcast-qual -Wcast-align -Wmissing-declarations -Wredundant-decls -Wwrite-strings -Wvla
    case $1 in
    *++*) echo -Wold-style-cast -Wzero-as-null-pointer-constant -Weffc++ -Wextra-semi ;;
    *) echo -Wdeclaration-after-statement -Wstrict-prototypes -Wmissing-prototypes -Wc++-compat ;;
    esac
    case $1 in
    clang*) echo -Wcomma -Wmissing-variable-declarations -Wreserved-identifier \
        -Wused-but-marked-unused ;;
    g++*) echo -Wuseless-cast -Wlogical-op -Wduplicated-branches ;;
    *) echo -Wlogical-op -Wduplicated-branches ;;
    esac
}

# keeps_no_trace COMPILER FILE: compiled out, FILE gives the object file that it gives with the
# lines that end in "timed" deleted. Compiled in, it does not, so the comparison can fail.
keeps_no_trace() {
    cp "$2" unit.c
    compile "$1" -O2 -c unit.c -o off.o $ON=0
    compile "$1" -O2 -c unit.c -o on.o $ON=1
    grep -v '/\* timed \*/$' "$2" >unit.c
    lacks unit.c '[Tt]imer|TIME_|tks_'
    compile "$1" -O2 -c unit.c -o bare.o
    for object in off on bare; do
        objcopy -R .llvm_addrsig $object.o # a note for the linker, which loads none of it
        objdump -drs $object.o | sed '1,2d; s/\.L\.str[.0-9]*/string/' >$object.txt
    done
    diff bare.txt off.txt
    refuses cmp -s bare.txt on.txt
}
