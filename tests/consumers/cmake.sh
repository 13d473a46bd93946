#!/bin/sh
# shellcheck disable=SC2016 # ${...} in quotes is CMake's
. tests/consumers/common.sh

commit_sources "$SCRATCH/upstream" || exit

# project ROUTE [EDIT]: the sample project, changed by the sed script EDIT, in a folder with a space.
project() {
    mkdir 'a project'
    cd 'a project'
    new_project CMakeLists.txt fetch.cmake
    sed -i "${2-}" CMakeLists.txt
    if [ "$1" = fetched ]; then
        replace_line CMakeLists.txt '^find_package' fetch.cmake
        sed -i "2a set(TICKSLOT_URL \"file://$SCRATCH/upstream\")" CMakeLists.txt
    else
        use_install "$STAGED"
    fi
}

configure() { cmake -B out -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-O0 "$@"; }
build() { cmake --build out -j 8; }

cmake_follows_the_list_and_the_mode() {
    project "$1"
    configure -G "$2" -DMEASURE_COMPILATION_TIME=ON
    follows_the_list out/app build
    configure -DMEASURE_COMPILATION_TIME=OFF
    rebuilds "app main parse timers" build
    holds_no_timing out/app
    if [ "$1" = fetched ]; then
        same "$(find out/_deps/tickslot-build -name '*.o' | sed 's|.*/||')" tickslot.c.o
        lacks out/CMakeCache.txt '[Jj][Ss][Oo][Nn].[Cc]|PKG_CONFIG'
    fi
}

a_project_may_be_cxx_alone_and_define_the_macro_itself() {
    project "$1" 's/app C)/app CXX)/; s/\.c\b/.cpp/g'
    mv main.c main.cpp
    mv parse.c parse.cpp
    echo 'target_compile_definitions(app PRIVATE MEASURE_COMPILATION_TIME)' >>CMakeLists.txt
    configure
    build
    prints_table out/app
}

the_switch_may_be_in_the_cxx_flags_of_a_project_with_both_languages() {
    project installed 's/app C)/app)/; s/\.c\b/.cpp/g'
    mv main.c main.cpp
    mv parse.c parse.cpp
    configure -DCMAKE_CXX_FLAGS=-DMEASURE_COMPILATION_TIME
    build
    prints_table out/app
}

options_and_the_shared_library_work() {
    project installed 's/::tickslot/::shared/; /add_timers/d'
    mkdir lists
    sed 's/"Parse"/LABEL/' timers.def >lists/inner.def
    echo '#include <inner.def>' >passes.def
    echo 'tickslot_add_timers(app passes.def NAME timers
          OPTIONS "-I${PROJECT_SOURCE_DIR}/lists" "-DLABEL=\"${LABEL}\"")' >>CMakeLists.txt
    for label in One Two; do
        configure -DMEASURE_COMPILATION_TIME=ON -DLABEL="$label"
        build
        prints_table out/app "$label"
        mark_time
    done
    objdump -p out/app >headers
    has headers 'NEEDED.*libtickslot'
}

a_shared_library_s_users_time_into_its_table() {
    project installed '/^add_executable/,$d'
    cat >>CMakeLists.txt <<END
add_library(parser SHARED parse.c)
target_link_libraries(parser PUBLIC tickslot::$1)
tickslot_add_timers(parser timers.def)
add_executable(app main.c)
target_link_libraries(app PRIVATE parser)
END
    configure -DMEASURE_COMPILATION_TIME=ON
    build
    prints_table out/app
    configure -DMEASURE_COMPILATION_TIME=OFF
    build
    holds_no_timing out/app
}

a_static_library_s_users_see_its_timers() {
    project installed '/^add_executable/,$d'
    mkdir core
    echo 'add_library(core STATIC ../parse.c)
          target_link_libraries(core PUBLIC tickslot::tickslot)
          tickslot_add_timers(core ../timers.def)' >core/CMakeLists.txt
    echo 'add_subdirectory(core)
          add_executable(app main.c)
          target_link_libraries(app PRIVATE core)' >>CMakeLists.txt
    configure -G Ninja -DMEASURE_COMPILATION_TIME=ON
    follows_the_list out/app build
}

one_variable_counts_blocks() {
    project "$1"
    shift
    configure -DMEASURE_COMPILATION_TIME=ON -DTICKSLOT_BLOCKS=ON "$@"
    build
    counts_blocks out/app
    configure -DTICKSLOT_BLOCKS=OFF -DCMAKE_C_FLAGS=
    build
    counts_no_blocks out/app
}

libraries_count_blocks_with_or_without_timers() {
    project installed '/^add_executable/,$d'
    echo 'add_library(parse SHARED parse.c)
          target_link_libraries(parse PRIVATE tickslot::blocks tickslot::shared)
          add_library(core STATIC main.c)
          target_link_libraries(core tickslot::shared parse)
          tickslot_add_timers(core timers.def)
          add_executable(app empty.c)
          target_link_libraries(app core)' >>CMakeLists.txt
    touch empty.c
    configure -DMEASURE_COMPILATION_TIME=ON -DTICKSLOT_BLOCKS=ON
    build
    counts_blocks out/app
}

find_package_checks_the_version() {
    project installed 's/tickslot REQUIRED/tickslot ${WANTED} REQUIRED/'
    for wanted in "$VERSION;EXACT" "${VERSION%%.*}" "0...$VERSION"; do
        configure "-DWANTED=$wanted"
    done
    for wanted in "$VERSION.1" 999 "0...<$VERSION"; do refuses configure "-DWANTED=$wanted"; done
}

for route in installed fetched; do
    check cmake_follows_the_list_and_the_mode $route "Unix Makefiles"
    check cmake_follows_the_list_and_the_mode $route Ninja
    check a_project_may_be_cxx_alone_and_define_the_macro_itself $route
    check one_variable_counts_blocks $route -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON
done
check one_variable_counts_blocks fetched -DCMAKE_C_COMPILER=clang \
    -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY -DCMAKE_C_FLAGS=-fsanitize-coverage=trace-pc
check libraries_count_blocks_with_or_without_timers
check the_switch_may_be_in_the_cxx_flags_of_a_project_with_both_languages
check options_and_the_shared_library_work
check a_shared_library_s_users_time_into_its_table tickslot
check a_shared_library_s_users_time_into_its_table shared
check a_static_library_s_users_see_its_timers
check find_package_checks_the_version
finish
