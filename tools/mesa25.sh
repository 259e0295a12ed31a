#!/bin/sh
# mesa25.sh FOLDER: unpacks Mesa 25, which Debian 13 ships, from Debian 12's backports. It needs no root.
# With FOLDER/lib in LD_LIBRARY_PATH, programs use it in place of the system's Mesa.
set -eu
folder=$1 work=$1.part
rm -rf "$folder" "$work"
mkdir -p "$work/lists/partial" "$work/lib"

version=$(dpkg-query -W -f '${Version}' libegl-mesa0)
if dpkg --compare-versions "$version" lt 25; then
    cd "$work"
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' | head -n 1)
    [ -n "$mirror" ] || { echo "Mesa $version is older than 25, and apt has no source for Debian 12." >&2 && exit 1; }
    echo "deb $mirror bookworm-backports main" >sources.list
    backports() {
        apt-get -qq -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=- \
            -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)" "$@"
    }
    backports update
    for package in libegl-mesa0 libglx-mesa0 mesa-libgallium libgbm1 libdrm2 libdrm-amdgpu1 libdrm-intel1; do
        backports download "$package/bookworm-backports"
        dpkg-deb -x "$package"_*.deb unpacked
    done
    mv unpacked/usr/lib/*-linux-*/* lib
    rm -rf unpacked lists ./*.deb ./*.bin sources.list
    cd "$OLDPWD"
fi
mv "$work" "$folder"
