#!/bin/sh
# install.sh install|uninstall DESTDIR PREFIX LIBDIR: one list of files serves both.
# Run by gen/install.mk, which sets BUILD, VERSION, SONAME, LINK_NAME and CLI.
#
# The installed files find one another by relative paths, so that an install can be moved whole.
# But pkg-config's flags for a staged install name the place that it is bound for: in a sysroot,
# relative ones would have the sysroot twice, and in the run path.
set -eu
umask 022

# absolute PATH BASE: with no ".", ".." or spare slash, so that the root is the empty string.
absolute() {
    case $1 in
    \~ | \~/*) set -- "$HOME${1#?}" ;; # not every shell expands PREFIX=~/.local
    /* | '') ;;
    *) set -- "$2/$1" ;;
    esac
    printf '%s/\n' "$1" | sed -e :again -e 's|//|/|; s|/\./|/|' -e 't again' \
        -e 's|/[^/]*/\.\./|/|' -e 't again' -e 's|/$||'
}

action=$1
destdir=$(absolute "$2" "$PWD")
prefix=$(absolute "$3" "$PWD")
libdir=$(absolute "$4" "$prefix")

escaped_for_fill() { printf '%s\n' "$1" | sed 's/[\\&|]/\\&/g'; }

# way FROM TO: the relative path from one absolute folder to another.
way() {
    from=$1 up=
    until case $2/ in "$from"/*) ;; *) false ;; esac do
        from=${from%/*} up=$up/..
    done
    rest=$up${2#"$from"}
    rest=${rest#/}
    escaped_for_fill "${rest:-.}"
}

if [ -z "$destdir" ]; then
    pc_libdir="\${pcfiledir}/.."
    pc_prefix="\${libdir}/$(way "$libdir" "$prefix")"
    run_path="\${libdir}"
else
    pc_libdir=$(escaped_for_fill "$libdir" | sed 's/ /\\\\ /g')
    pc_prefix=$(escaped_for_fill "$prefix" | sed 's/ /\\\\ /g')
    run_path=$pc_libdir # pkgconf would put the sysroot before a variable
fi

# So that a program linked with pkg-config's flags starts, wherever the library is.
case $libdir in
/lib* | /usr/lib*) rpath= ;;
*) rpath=" -Wl,-rpath,$run_path" ;;
esac

fill() {
    sed -e "s|@VERSION@|$VERSION|; s|@SONAME@|$SONAME|; s|@RPATH@|$rpath|" \
        -e "s|@PC_LIBDIR@|$pc_libdir|; s|@PC_PREFIX@|$pc_prefix|" \
        -e "s|@LIBDIR_TO_PREFIX@|$(way "$libdir" "$prefix")|" \
        -e "s|@PREFIX_TO_LIBDIR@|$(way "$prefix" "$libdir")|" \
        -e "s|^tickslot_libdir :=\$|& $(way "$prefix" "$libdir")|" "$1"
}

# put HOW SOURCE TARGET. The old file is removed first, as a running program may have it mapped.
put() {
    target=$destdir$3
    rm -f "$target"
    if [ "$action" = uninstall ]; then
        case ${target%/*} in */tickslot | */tickslot/*-plugin) rmdir "${target%/*}" 2>/dev/null || true ;; esac
        return
    fi
    [ "$1" != optional ] || [ -f "$2" ] || return 0
    mkdir -p "${target%/*}"
    case $1 in
    link) ln -s "$2" "$target" ;;
    template) fill "$2" >"$target" ;;
    *) cat "$2" >"$target" ;;
    esac
    case $3 in "$prefix"/bin/* | *.so.* | *.1.dylib) chmod 755 "$target" ;; esac
    echo "installed $target"
}

put file "$BUILD/tickslot-gen" "$prefix/bin/tickslot-gen"
put file docs/man/tickslot-gen.1 "$prefix/share/man/man1/tickslot-gen.1"
# The tickslot command is built only where simdjson is.
put optional "$CLI" "$prefix/bin/tickslot"
put optional "${CLI:+docs/man/tickslot.1}" "$prefix/share/man/man1/tickslot.1"
for header in include/tickslot/*.h; do put file "$header" "$prefix/$header"; done
put file "$BUILD/libtickslot.a" "$libdir/libtickslot.a"
put file "$BUILD/libtickslot-blocks.a" "$libdir/libtickslot-blocks.a"
put file "$BUILD/$SONAME" "$libdir/$SONAME"
put link "$SONAME" "$libdir/$LINK_NAME"
for name in tickslot tickslot-blocks; do
    put template "gen/package/$name.pc.in" "$libdir/pkgconfig/$name.pc"
done
for name in tickslot-config tickslot-config-version; do
    put template "gen/package/$name.cmake.in" "$libdir/cmake/tickslot/$name.cmake"
done
put file gen/package/tickslot-add-plugin.cmake "$libdir/cmake/tickslot/tickslot-add-plugin.cmake"
put file gen/package/tickslot-add-timers.cmake "$libdir/cmake/tickslot/tickslot-add-timers.cmake"
put template gen/package/tickslot-plugin.sh "$prefix/bin/tickslot-plugin"
put file docs/man/tickslot-plugin.1 "$prefix/share/man/man1/tickslot-plugin.1"
for file in examples/*-plugin/plugin.cpp examples/*-plugin/timers.def; do
    put file "$file" "$prefix/share/tickslot/${file#examples/}"
done
put template gen/tickslot.mk "$prefix/share/tickslot/tickslot.mk"
put file LICENSE "$prefix/share/doc/tickslot/LICENSE"
