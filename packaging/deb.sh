#!/bin/sh
# deb.sh ROOT VERSION FOLDER: packs the installation under ROOT into a Debian package in FOLDER.
set -eu
umask 022
root=$(realpath "$1") version=$2 architecture=$(dpkg --print-architecture)
package=$3/glspy_${version}_$architecture.deb

strip --strip-debug "$root"/usr/lib/*/glspy/glspy "$root"/usr/lib/*/glspy/libglspy-*.so "$root"/usr/lib/*/libglspy.so
gzip -9n "$root/usr/share/man/man1/glspy.1"
mv "$root/usr/share/doc/glspy/LICENSE" "$root/usr/share/doc/glspy/copyright"
ln -s copyright "$root/usr/share/doc/glspy/LICENSE"

# dpkg-shlibdeps insists on a debian/control.
mkdir "$root/debian" "$root/DEBIAN"
touch "$root/debian/control"
libraries=$(cd "$root" && dpkg-shlibdeps -O --warnings=0 usr/lib/*/glspy/glspy usr/lib/*/glspy/glspy-demo)
rm -r "$root/debian"

echo "activate-noawait ldconfig" >"$root/DEBIAN/triggers"
cat >"$root/DEBIAN/control" <<END
Package: glspy
Version: $version
Architecture: $architecture
Maintainer: The glspy project
Section: devel
Priority: optional
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${libraries#shlibs:Depends=}, libgl1-mesa-dri
Suggests: xdg-utils
Description: frame debugger and profiler for OpenGL ES
 Times the frames of a program that nobody rebuilt, names the bottleneck,
 captures a frame to step through draw by draw, and profiles the CPU.
END
dpkg-deb --root-owner-group -Zzstd --build "$root" "$package" >/dev/null
echo "$package"
