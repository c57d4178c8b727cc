#!/usr/bin/env bash
# Explores CMD in SHARDS parts with GNU parallel, and adds up their results.
# Usage: examples/sharding/parallel.sh SHARDS [FLAG]... -- CMD
# To use other machines that have the same files, set PARALLEL='--sshlogin a,b --workdir .'.
set -euo pipefail
shards=$1
shift

# A shard exits with 1 when it finds a failure, which the sum then shows.
seq "$shards" | parallel --quote --keep-order --will-cite \
    "${TAKT:-takt}" explore --shard "{}/$shards" --jobs 1 --format json -o 'fail-{}.takt' "$@" \
    >shards.json || true
# A shard in which takt itself failed has said why, and gives no result.
jq --slurp --argjson shards "$shards" --from-file "$(dirname "$0")/sum.jq" shards.json |
    tee sum.json || exit 125
jq --exit-status '.finding == null and (.interrupted | not)' sum.json >/dev/null
