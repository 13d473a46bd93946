#!/bin/sh
# Finds and installs what targets need. packages.mk says how a NEED is written.
#
#     packages.sh missing FOLDER NEED...    prints those that could be installed, and are not
#     packages.sh install FOLDER NEED...    installs them
#
# FOLDER takes what does not come from Debian.
set -eu
action=$1 folder=$2
shift 2

have() { command -v "$1" >/dev/null; }

conda_prefix() { echo "$folder/conda/${1#conda:}" | sed 's/=/-/g'; }

is_installed() {
    case $1 in
    conda:*) [ -e "$(conda_prefix "$1")/installed" ] ;;
    npm:*) cmp -s "${1#npm:}" "$folder/npm/installed" ;;
    *) dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null | grep -q 'ok installed' ;;
    esac
}

has_installer() {
    case $1 in
    conda:*) have micromamba ;;
    npm:*) true ;;
    *) have dpkg-query ;;
    esac
}

missing() {
    for need; do
        if has_installer "$need" && ! is_installed "$need"; then echo "$need"; fi
    done
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_from_debian() {
    [ $# -gt 0 ] || return 0
    echo "installing $*"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

install_from_conda_forge() {
    echo "installing $1"
    prefix=$(conda_prefix "$1")
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
        "${1#conda:}"
    touch "$prefix/installed"
}

install_from_npm() {
    echo "installing $1"
    mkdir -p "$folder/npm"
    cp "${1#npm:}" "$folder/npm/package.json"
    npm install --prefix "$folder/npm" --silent --ignore-scripts --no-audit --no-fund --no-package-lock
    cp "${1#npm:}" "$folder/npm/installed"
}

only_debian() { printf '%s\n' "$@" | sed '/^conda:/d; /^npm:/d'; }

# Debian's come first, as npm itself may be among them.
# shellcheck disable=SC2046 # lists of names
install_missing() {
    have dpkg-query ||
        echo "note: not Debian or Ubuntu; install the equivalents of:" $(only_debian "$@")
    install_from_debian $(missing $(only_debian "$@"))
    for need in $(missing "$@"); do
        case $need in
        conda:*) install_from_conda_forge "$need" ;;
        npm:*) install_from_npm "$need" ;;
        esac
    done
}

case $action in
missing) missing "$@" ;;
install) install_missing "$@" ;;
*) echo "packages.sh: no action '$action'" >&2 && exit 2 ;;
esac
