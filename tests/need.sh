#!/bin/sh
# need.sh PACKAGE...: installs the Debian packages that are missing, through sudo when not root.
set -eu

if ! command -v dpkg-query >/dev/null; then
    echo "note: not Debian or Ubuntu; this target expects the equivalents of: $*" >&2
    exit 0
fi

missing=
for package; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "installing$missing"
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
# Under make -j several targets may come here at once, and apt does not wait for itself.
exec 9<"$0"
flock 9
$sudo apt-get update -qq
# shellcheck disable=SC2086
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
