#!/bin/sh
# debian_root.sh RELEASE ARCHITECTURE FOLDER PACKAGE: unpacks Debian's Mesa and one more package, for `qemu -L FOLDER`.
set -eu
release=$1 architecture=$2 folder=$3 package=$4
rm -rf "$folder.part"
mkdir -p "$folder.part"
mmdebstrap --quiet --variant=extract --arch="$architecture" \
    --include="libc6,libegl1,libgles2,libegl-mesa0,libgl1-mesa-dri,$package" "$release" "$folder.tar"
tar -xf "$folder.tar" --exclude=./dev -C "$folder.part"
rm "$folder.tar"
[ -e "$folder.part/lib" ] || ln -s usr/lib "$folder.part/lib"
mv "$folder.part" "$folder"
