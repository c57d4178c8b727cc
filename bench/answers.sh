# shellcheck shell=bash disable=SC2154 # bench/run sets jdk, build, work and length.
# takt why and takt export: their speed, what the search gathers, and how well it predicts.

planted_class_path() {
    echo "$build/programs/planted:$(jars_of pekko-remote)"
}

# timed COMMAND... prints its seconds and megabytes. A finding is no failure.
timed() {
    /usr/bin/time -q -f '%e %M' -o "$work/timed" "$@" >/dev/null 2>&1 || (($? == 1)) || fail "$* failed"
    awk '{ printf "%s %.0f\n", $1, $2 / 1024 }' "$work/timed"
}

section_answers() {
    local millions command short long megabytes
    for millions in 1 10; do
        "$jdk/bin/java" "$(takt_flag "record,profile,scope=app,out=$work/$millions.takt")" \
            -Dhops="${millions}000000" -cp "$(planted_class_path)" planted.Planted chatty >/dev/null
    done
    heading "Answers on long traces" Command "1M turns, s" "10M turns, s" Ratio "10M turns, MB"
    for command in why "export --format="{jsonl,mermaid,perfetto,sqlite}; do
        # shellcheck disable=SC2086 # The command has a flag.
        read -r short _ < <(timed "$build/bin/takt" $command "$work/1.takt")
        # shellcheck disable=SC2086
        read -r long megabytes < <(timed "$build/bin/takt" $command "$work/10.takt")
        row "\`$command\`" "$short" "$long" "$(calculate %.1f "$long / $short")" "$megabytes"
    done
}

section_gathering() {
    local program command search exact
    heading "What the search gathers" Program "Trace and replays, bytes" "An exact trace, bytes" Ratio
    for program in serial backlog; do
        command=(-- "$jdk/bin/java" -cp "$(planted_class_path)" planted.Planted "$program")
        "$build/bin/takt" record --seed 1 -o "$work/cheap.takt" "${command[@]}" &>/dev/null
        "$build/bin/takt" replay "$work/cheap.takt" --exact -o "$work/exact.takt" "${command[@]}" &>/dev/null
        search=$("$build/bin/takt" why "$work/cheap.takt" --format json "${command[@]}" |
            jq .gathered_bytes) || true
        exact=$(wc -c <"$work/exact.takt")
        row "$program" "$search" "$exact" "$(calculate %.1f "$exact / $search")"
    done
}

# plain_round CPUS PROGRAM PROPERTY prints the nanoseconds of a fast round on a plain JVM.
plain_round() {
    taskset -c "$1" "$jdk/bin/java" -Dscale=10 -Drounds=12 "$3" -cp "$(planted_class_path)" \
        planted.Planted "$2" | sort -n | sed -n 2p
}

# what_if PROGRAM CHANGE CPUS-BEFORE PROPERTY-AFTER. The change ends on two cores.
what_if() {
    local trace=$work/$1.takt cores predicted real
    [[ -f $trace ]] || "$build/bin/takt" record --seed 1 --strategy fifo --interval 100k -o "$trace" \
        -- "$jdk/bin/java" -cp "$(planted_class_path)" planted.Planted "$1" &>/dev/null
    cores=$(taskset -c "$3" nproc)
    predicted=$("$build/bin/takt" why "$trace" --cores "$cores" --what-if "$2" --format json |
        jq '.predictions[0].speedup') || true
    real=$(calculate %f "$(plain_round "$3" "$1" -Dunchanged) / $(plain_round 0,1 "$1" "$4")")
    row "$1" "\`$2\`" "$(calculate %.2f "$predicted")" "$(calculate %.2f "$real")" \
        "$(calculate %+.0f%% "100 * ($predicted / $real - 1)")"
}

section_predictions() {
    heading "Predictions" Program Change "Predicted speed-up" "By the wall clock" Error
    what_if backlog faster=post 0,1 -Dpost=60000
    what_if backlog faster=crunch 0,1 -Dcrunch=15000
    what_if backlog pool=/user/ledger:2 0,1 -Dledgers=2
    what_if backlog cores=2 0 -Dunchanged
    what_if balanced cores=2 0 -Dunchanged
}
