#!/bin/sh
# packaging.sh [TARGET]: installs and the tarball. With a target, only the tarball, which makes that too.
. tests/consumers/common.sh

SOURCES=$SCRATCH/sources
commit_sources "$SOURCES" || exit

make_tickslot() { make -s -j2 -C "$SOURCES" CFLAGS=-O0 "$@"; }
files_in() { (cd "$1" && find . ! -type d | LC_ALL=C sort); }

every_route_works() {
    mkdir project
    cd project
    new_project build.sh Makefile CMakeLists.txt
    sh -e build.sh
    prints_table ./app
    rm app
    make MEASURE_COMPILATION_TIME=1
    prints_table ./app
    cmake -B out -DMEASURE_COMPILATION_TIME=ON -Dtickslot_DIR="$PKG_CONFIG_PATH/../cmake/tickslot"
    cmake --build out
    prints_table out/app
}

# $1 is the LIBDIR given, where /opt is the test's own, and $2 where that is.
an_install_works_after_a_move() {
    case $1 in /*) libdir=$PWD/stage$1 ;; *) libdir=$1 ;; esac
    make_tickslot install PREFIX="$PWD/stage/opt/tickslot/" LIBDIR="$libdir"
    refuses grep -rIl -e "$PWD" -e "$SOURCES" -e /opt/ stage
    mv stage/opt moved
    use_install "$PWD/moved/tickslot" "$PWD/moved/$2"
    every_route_works
}

uninstall_removes_what_install_wrote_and_no_more() {
    mkdir -p 'a stage/usr/lib' 'a stage/usr/include/tickslot'
    touch 'a stage/usr/lib/libother.a' 'a stage/usr/include/tickslot/mine.h'
    before=$(files_in 'a stage')
    (umask 077 && make_tickslot install DESTDIR="$PWD/a stage" PREFIX=/usr)
    (
        cd 'a stage/usr'
        ls bin/tickslot-gen bin/tickslot include/tickslot/table.h lib/libtickslot.a \
            share/doc/tickslot/LICENSE
        ls -L lib/libtickslot.so
        same "$(find . ! -perm -444)" ""
        lacks lib/pkgconfig/tickslot.pc rpath
        bin/tickslot --version
        bin/tickslot-plugin --help
        for command in tickslot tickslot-gen tickslot-plugin; do
            same "$(groff -man -ww -z share/man/man1/"$command".1 2>&1)" ""
        done
    )
    make_tickslot uninstall DESTDIR="$PWD/a stage" PREFIX=/usr
    same "$(files_in 'a stage')" "$before"
    same "$(find 'a stage' -name tickslot)" 'a stage/usr/include/tickslot'
}

install_honours_the_toolchain_and_needs_no_simdjson() {
    make_tickslot install BUILD="$PWD/build" PREFIX="$PWD/prefix" PKG_CONFIG=false CC=clang \
        CFLAGS='-O0 -frecord-command-line -DFROM_CFLAGS' LDFLAGS=-Wl,-rpath,/from-ldflags
    for library in prefix/lib/libtickslot.a prefix/lib/libtickslot.so; do
        grep -aq 'clang.*FROM_CFLAGS' "$library"
    done
    grep -aq /from-ldflags prefix/lib/libtickslot.so
    same "$(cd prefix/bin && echo *)" 'tickslot-gen tickslot-plugin'
}

the_tarball_builds_and_installs_without_git() {
    name=tickslot-$VERSION
    touch "$SOURCES/untracked.txt"
    make_tickslot dist DIST_DIR="$PWD"
    tar -xzf "$name.tar.gz"
    same "$(files_in "$name" | sed '/^..\.manifest$/d; s/^..//')" "$(git -C "$SOURCES" ls-files)"

    mkdir tools
    printf '#!/bin/sh\ntouch "%s/git-ran"; exit 1\n' "$PWD" >tools/git
    chmod +x tools/git
    PATH=$PWD/tools:$PATH
    make -s -j2 -C "$name" all "$@"
    make -s -C "$name" install dist PREFIX="$PWD/prefix"
    cmp "$name.tar.gz" "$name/$name.tar.gz"
    [ ! -e git-ran ]
    use_install "$PWD/prefix"
    every_route_works
}

check the_tarball_builds_and_installs_without_git "$@"
[ $# = 0 ] || finish
check an_install_works_after_a_move lib64 tickslot/lib64
check an_install_works_after_a_move /opt/tickslot/lib/arch tickslot/lib/arch
check an_install_works_after_a_move /opt/libraries libraries
check uninstall_removes_what_install_wrote_and_no_more
check install_honours_the_toolchain_and_needs_no_simdjson
finish
