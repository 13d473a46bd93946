#!/bin/sh
# tickslot-plugin, and the recipe for CMake in docs/plugins.md, from an install outside the checkout.
. tests/consumers/common.sh
cp -R "$STAGED" "$SCRATCH/prefix"
use_install "$SCRATCH/prefix"
export XDG_CACHE_HOME="$SCRATCH/cache"

# In it, `heavy` and big.h are by far the most work.
write_project() {
    samples plugins CMakeLists.txt slowest.sh
    seq 3000 | sed 's/.*/struct s& { int a, b; int sum() const { return a + b + &; } };/' >big.h
    printf '#include "big.h"\nint heavy(int);\nint main(int count, char **) { return heavy(count); }\n' >a.cpp
    {
        printf '#include "big.h"\nvolatile int sink;\nint heavy(int x) {\n'
        seq 300 | sed 's/.*/for (int i = 0; i < x; i++) x += sink ^ &;/'
        echo 'return x; }'
    } >b.cpp
}

a_cmake_project_gets_its_slowest_header_function_and_pass() {
    write_project
    CXX=clang++-22 sh -e slowest.sh >out 2>err || fail "$(cat err out)"
    sed -n '/^The slowest of/,+2p' out | tail -n 1 >slowest
    has slowest '[A-Za-z]+(Pass|Analysis) +heavy\(int\) #[0-9]+ in .*b.cpp$'
    sed -n '/^Headers/,+2p' out >slowest
    has slowest ' 2 .*/big.h$'
    sed -n '/^Functions, in the back end/,+2p' out >slowest
    has slowest 'b.cpp +heavy\(int\)$'
}

cmake_times_the_link_too() {
    write_project
    sed -i 's/tickslot_add_plugin(app)/tickslot_add_plugin(app LTO)/' CMakeLists.txt
    echo 'int heavy(int x) { return x; }' >b.cpp
    CXX=$1 cmake -B build -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS="$2" >out
    tickslot record -o log -- cmake --build build >out
    tickslot outliers --where stage=lto log >out
    has out ' main \[stage=lto\]'
}

it_builds_once_and_prints_only_the_flag() {
    flag=$(tickslot-plugin g++)
    prints_exactly "$flag" env CXX=false tickslot-plugin gcc
    ls "$XDG_CACHE_HOME/tickslot" >kept
    same "$flag" "-fplugin=$XDG_CACHE_HOME/tickslot/$(cat kept)"
    echo 'int f(int x) { return x; }' >a.c
    tickslot record -o log -- gcc "$flag" -O2 -c a.c >out
    has out rtl-ira
}

# is_refused MESSAGE ARGUMENT...
is_refused() {
    message=$1 status=0
    shift
    CXX=false tickslot-plugin -o plugins "$@" >out 2>err || status=$?
    same "$status $(cat out)" '2 '
    has err "^tickslot-plugin: .*$message"
    same "$(ls -A plugins 2>/dev/null || :)" ''
}

# stand_in MACROS writes a compiler that has those, and no headers.
stand_in() {
    printf '#!/bin/sh\nprintf "#define %%s\\n" %s\n' "$1" >compiler
    chmod +x compiler
}

what_it_cannot_do_gets_its_cause() {
    is_refused 'needs a compiler'
    is_refused 'no option --fast' --fast gcc
    is_refused 'one compiler' gcc clang
    is_refused 'no program absent' absent
    is_refused 'neither clang nor gcc' true
    is_refused 'did not build with false' gcc
    stand_in "'__clang_major__ 13'" && is_refused '14 or later' ./compiler
    stand_in "'__clang_major__ 14'" && is_refused 'only from version 15' --link ./compiler
    stand_in "'__clang_major__ 99'" && is_refused 'llvm-99-dev' ./compiler
    stand_in "'__clang_major__ 17' '__apple_build_version__ 1'" && is_refused ftime-trace ./compiler
    stand_in "'__GNUC__ 99'" && is_refused gcc-99-plugin-dev ./compiler
}

check a_cmake_project_gets_its_slowest_header_function_and_pass
check cmake_times_the_link_too clang++-22 '-flto=thin -fuse-ld=lld -Wno-unused-command-line-argument'
check cmake_times_the_link_too g++ -flto
check it_builds_once_and_prints_only_the_flag
check what_it_cannot_do_gets_its_cause
finish
