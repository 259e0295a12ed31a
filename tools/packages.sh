#!/bin/sh
# packages.sh check|install GOAL: names, or installs, the packages of packages.txt that GOAL needs and this system lacks.
set -eu
action=$1 goal=$2
wanted=$(awk -v goal="[$goal]" '/^#/ {next}
    /^\[/ {if (found) exit; beyond = beyond || section == "[test]"; section = $0; found = section == goal; next}
    found || !beyond {print}' "$(dirname "$0")/../packages.txt" | xargs)

if ! command -v dpkg-query >/dev/null; then
    [ "$action" = check ] || echo "This is not Debian. Make sure that you have the likes of: $wanted" >&2
    exit 0
fi
# One package may provide another, as the nodejs of its own makers does npm.
installed=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' | grep '^installed ' | tr ', ' '\n')
missing=
for package in $wanted; do
    echo "$installed" | grep -qxF "$package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

if [ "$action" = install ] && [ "$(id -u)" = 0 ]; then
    echo "Installing as root:$missing" >&2
    as_root=
elif [ "$action" = install ] && command -v sudo >/dev/null; then
    echo "Installing through sudo:$missing" >&2
    as_root=sudo
else
    echo "Packages are missing. As root, run: apt-get install$missing" >&2
    exit 1
fi
$as_root apt-get update -qq
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
