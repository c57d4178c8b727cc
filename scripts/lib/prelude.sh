# shellcheck shell=bash disable=SC2034 # The scripts that source this file use its variables.
# What the scripts share: where the checkout and the download cache are, and how to speak.

script=$(realpath "$0")
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${TAKT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/takt}

say() {
    echo "==> $*" >&2
}

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# Prints the comment that opens the running script, and ends it.
usage() {
    sed -n '2,/^[^#]/s/^# \?//p' "$script"
    exit
}

# Puts Node.js of this release or a later one on PATH, since a distribution's can be too old.
need_node() {
    local found
    found=$(node --version)
    found=${found#v}
    ((${found%%.*} < $1)) || return 0
    if [[ ! -x $cache/node/bin/node ]]; then
        command -v micromamba >/dev/null ||
            fail "Node.js $found is too old. Put Node.js $1 or later on PATH, or micromamba to fetch it."
        say "Installing Node.js 22 from conda-forge into $cache/node"
        micromamba create --quiet --yes --prefix "$cache/node" --channel conda-forge nodejs=22 >&2
    fi
    PATH=$cache/node/bin:$PATH
}

# The tools that check and test the viewer and the HTML report.
install_node_packages() {
    need_node 20
    if [[ $root/package-lock.json -nt $root/node_modules/.package-lock.json ]]; then
        say "Installing the npm packages"
        npm --prefix "$root" ci --ignore-scripts --no-audit --no-fund >&2
    fi
}
