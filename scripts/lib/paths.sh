# shellcheck shell=bash disable=SC2034 # The scripts that source this file use its variables.
# Where the checkout and the download cache are, and how a script speaks to its user.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${TAKT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/takt}

say() {
    echo "==> $*" >&2
}

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}
