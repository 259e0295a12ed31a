#!/bin/sh
# install.sh install BUILD VERSION, or install.sh uninstall. install.mk sets the paths.
set -eu
umask 022

# make leaves a ~ as it was typed.
expanded() {
    case $1 in
    \~ | \~/*) echo "$HOME${1#"~"}" ;;
    *) echo "$1" ;;
    esac
}
prefix=$(expanded "$GLSPY_PREFIX") libdir=$(expanded "$GLSPY_LIBDIR") staging=$(expanded "$GLSPY_DESTDIR")
case $libdir in
/*) ;;
*) echo "PREFIX and LIBDIR must be absolute paths, and $libdir is not." >&2 && exit 2 ;;
esac
root=$staging$prefix lib=$staging$libdir
completion=$root/share/bash-completion/completions/glspy

if [ "$1" = install ]; then
    build=$2 version=$3
    install -D -t "$lib/glspy" "$build/glspy" "$build/glspy-demo" "$build/glspy-minimal"
    install -m 644 -t "$lib/glspy" "$build"/libglspy-*.so
    install -m 644 -t "$lib" "$build/libglspy.so"
    install -d "$root/bin" "$root/share/man/man1" "$lib/pkgconfig"
    ln -sf ../libglspy.so "$lib/glspy/libglspy.so"
    ln -sfr "$lib/glspy/glspy" "$root/bin/glspy"
    install -D -m 644 -t "$root/include" include/glspy.h
    install -D -m 644 packaging/completion.bash "$completion"
    install -D -m 644 -t "$root/share/doc/glspy" README.md LICENSE
    install -D -m 644 -t "$root/share/doc/glspy/docs" docs/*
    "$build/glspy" help man >"$root/share/man/man1/glspy.1"
    {
        printf 'includedir=%s/include\nshim=%s/libglspy.so\n' "$prefix" "$libdir" | sed 's/ /\\ /g'
        sed "s/@VERSION@/$version/" packaging/glspy.pc.in
    } >"$lib/pkgconfig/glspy.pc"
else
    rm -f "$root/bin/glspy" "$lib/libglspy.so" "$lib/pkgconfig/glspy.pc" "$root/include/glspy.h" "$completion" \
        "$root/share/man/man1/glspy.1" "$lib/glspy/glspy" "$lib/glspy/glspy-demo" "$lib/glspy/glspy-minimal" \
        "$lib"/glspy/libglspy*.so
    rm -rf "$root/share/doc/glspy"
    [ ! -d "$lib/glspy" ] || rmdir --ignore-fail-on-non-empty "$lib/glspy"
fi

# The loader's cache is what lets LD_PRELOAD find the shim by its bare name.
if [ -z "$staging" ] && [ "$(id -u)" = 0 ]; then
    PATH=$PATH:/sbin ldconfig
fi
