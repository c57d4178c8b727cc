# Adds up the results of `takt explore --shard I/N --format json`.
# Usage: jq --slurp --argjson shards N --from-file sum.jq RESULT...
if length != $shards then error("\(length) of \($shards) shards gave a result") else . end
| {
    schema: 1,
    runs: map(.runs) | add,
    seconds: map(.seconds) | max,
    interrupted: any(.interrupted),
    cut_short: map(.cut_short) | add,
    unconfirmed: map(.unconfirmed) | add,
    uncontrolled: [.[].uncontrolled[]] | group_by(.kind) | map(.[0] + {runs: map(.runs) | add}),
    outcomes: [.[].outcomes[]]
      | group_by([.stdout, .status])
      | map(min_by(.seed) + {runs: map(.runs) | add})
      | sort_by(.seed),
    finding: map(.finding | values) | min_by([(.confirmed | not), .run])
  }
