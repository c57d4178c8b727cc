# shellcheck shell=bash disable=SC2154 # bench/run sets build, work and length.
# The sections on the debugger: moving through a long trace, and what patterns cost.

# time_session RUN TRACE COMMAND... runs one whole `takt debug --batch`, as the median of three.
time_session() {
    local run=$1 trace=$2 command pass start flags=()
    for command in "${@:3}"; do
        flags+=(-ex "$command")
    done
    for pass in 1 2 3; do
        start=$EPOCHREALTIME
        /usr/bin/time -f %M -o "$run.$pass.kilobytes" "$build/bin/takt" debug "$trace" --batch \
            "${flags[@]}" >"$run.log" 2>&1 || fail "takt debug failed: $(tail -n 3 "$run.log")"
        calculate %f "$EPOCHREALTIME - $start" >"$run.$pass.seconds"
    done
}

milliseconds() {
    calculate %.0f "$(seconds "$1".{1,2,3}) * 1000"
}

# long_trace KIND records at least 10 million turns, unless it has, and prints the trace's path.
long_trace() {
    local run=$work/long.$1
    if [[ ! -f $run.takt ]]; then
        run_workload "$run" takt=record "$1" 5
        run_workload "$run" takt=record "$1" \
            $((5 * 105000 * length / $(figure "$run" turns) + 1))
    fi
    echo "$run.takt"
}

section_goto() {
    local kind trace turns tenth slowest largest run=$work/goto
    heading "Moving through a long trace; each figure is a whole takt debug, from its start" \
        Kind Turns "Slowest goto of 11" "Its memory" "goto the end, then actors" "Its memory"
    for kind in PingPong Big Creation; do
        trace=$(long_trace $kind)
        turns=$(figure "${trace%.takt}" turns)
        slowest=0 largest=0
        for tenth in {0..10}; do
            time_session "$run" "$trace" "goto $((1 + (turns - 1) * tenth / 10))"
            slowest=$(printf '%s\n' "$slowest" "$(milliseconds "$run")" | sort -n | tail -n 1)
            largest=$(printf '%s\n' "$largest" "$(megabytes "$run".{1,2,3})" | sort -n | tail -n 1)
        done
        time_session "$run" "$trace" "goto $turns" actors
        row $kind "$turns" "$slowest ms" "$largest MB" "$(milliseconds "$run") ms" \
            "$(megabytes "$run".{1,2,3}) MB"
    done
}

section_patterns() {
    local kind one many trace turns number paths commands=() run=$work/patterns
    heading "What an event costs" Patterns One 500 "500 ÷ one"
    for kind in receives sequences absences fields; do
        one=$("$build/bin/pattern_speed" $kind 1)
        many=$("$build/bin/pattern_speed" $kind 500)
        row "$kind, the automaton alone" "$one ns" "$many ns" "$(calculate %.2f "$many / $one")×"
    done
    trace=$(long_trace Big)
    turns=$(figure "${trace%.takt}" turns)
    mapfile -t paths < <("$build/bin/takt" debug "$trace" --batch -ex 'goto end' -ex 'actors all' |
        awk '$1 ~ "^/user/" { print $1 }')
    for number in {1..500}; do
        commands+=("break when ${paths[number % ${#paths[@]}]} then * within $number then Never")
    done
    time_session "$run.one" "$trace" "${commands[0]}" continue
    time_session "$run.many" "$trace" "${commands[@]}" continue
    one=$(calculate %.1f "$(milliseconds "$run.one") * 1e6 / $turns")
    many=$(calculate %.1f "$(milliseconds "$run.many") * 1e6 / $turns")
    row "sequences, in continue" "$one ns" "$many ns" "$(calculate %.2f "$many / $one")×"
}
