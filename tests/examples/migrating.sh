#!/bin/sh
# Builds and runs the programs of docs/migrating.md, taken from the page, against the tickslot that
# is installed in PREFIX.
# shellcheck source=tests/examples/tables.sh
. tests/examples/tables.sh

export PKG_CONFIG_PATH="$PREFIX/lib/pkgconfig"

# build SECTION COMPILER [FLAG]: a block that follows a line "`NAME`:" is the file NAME.
build() {
    awk -v section="## $1" '
        /^## / { inside = $0 == section }
        /^```/ { if (copying) name = ""; copying = !copying; next }
        copying && name != "" { print >name }
        !copying && inside && /^`[^`]+`:$/ { name = substr($0, 2, length($0) - 3) }
    ' "$ROOT/docs/migrating.md"
    ln -sf "$(command -v "$2")" c++
    shift 2
    PATH=$PWD:$PREFIX/bin:$PATH sh -e build.sh -Wall -Wextra -Wshadow -pedantic -Werror "$@"
}

igc_writes_its_two_files() {
    build IGC "$1"
    ./main >out 2>&1
    same "$(cat out)" "$(lines 'blur.asm: 3 spills' 'sharpen.asm: 1 spills')"
    tab=$(printf '\t')
    same "$(sed 's/:[0-9.e-]*$//' timers.blur.asm)" \
        "$(lines Total Total_RA "${tab}spill" Scheduling VB_Create_Var)"
    has timers.sharpen.asm '^Scheduling:0$'
    same "$(count jit_time.txt "^Scheduling {14}${tab}0 {11}${tab}0%\$")" 2
    same "$(count jit_time.txt .)" 8

    TICKSLOT_PRINT=kernels ./main 2>err
    same "$(kernels err)" "$(lines blur.asm sharpen.asm)"
    row err 3 '    spill'

    TICKSLOT_LOG=log ./handover
    "$PREFIX/bin/tickslot" show blur log >out
    for label in Total_RA Scheduling; do has out " 1    $label"; done
    has out ' 2  Total'
}

slang_reads_a_profile_for_each_request() {
    build Slang "$1" -DMEASURE_COMPILATION_TIME
    ./main >out 2>err
    same "$(LC_ALL=C sort out | uniq -c | sed 's/^ *//')" \
        "$(lines '2 checkDecl: 3' '2 compileModule: 1' '2 emit SPIR-V: 1')"
    row err 1 'emit SPIR-V'
    same "$(count err '^Declarations: 3$')" 2
}

webkit_dumps_and_lists_phases() {
    build WebKit "$1" -DMEASURE_COMPILATION_TIME
    TICKSLOT_PRINT=phases ./main >out 2>err
    same "$(cat out)" "$(lines 'after parse: (1 + 2)' compiled 'after parse: (1 + true)' \
        'failed in typeCheck: (1 + true)' rejected)"
    same "$(sed -n 's/: [0-9.]* ms$//p' err | xargs)" \
        'parse typeCheck mangleNames typeCheck parse typeCheck'
    prints_exactly "$(cat out)" env TICKSLOT_OFF=1 ./main
}

subzero_prints_both_reports() {
    build Subzero "$1" -DMEASURE_COMPILATION_TIME
    ./main 2>err
    same "$(count err 'summed over 2 threads')" 2
    row err 2 '  regAlloc'
    row err 1 memcpy
    row err 1 qsort
    has err '^Spills: 7$'
}

# compiles_out SECTION COMPILER FLAG OUTPUT
compiles_out() {
    build "$1" "$2" "$3"
    has_no_tickslot main
    mkdir empty
    prints_exactly "$4" env -C empty TICKSLOT_PRINT=phases TICKSLOT_LOG=log ../main
    same "$(ls empty)" ''
}

for compiler in g++ clang++; do
    check igc_writes_its_two_files $compiler
    check slang_reads_a_profile_for_each_request $compiler
    check webkit_dumps_and_lists_phases $compiler
    check subzero_prints_both_reports $compiler
    off=-UMEASURE_COMPILATION_TIME
    check compiles_out IGC $compiler -DDLL_MODE "$(printf '%s.asm: 0 spills\n' blur sharpen)"
    check compiles_out Slang $compiler $off ''
    check compiles_out WebKit $compiler $off "$(lines compiled rejected)"
    check compiles_out Subzero $compiler $off ''
done
finish
