# shellcheck shell=bash disable=SC2154 # bench/run sets build, work and length.
# The sections on parallel recording: what it costs, how fast it replays, and how it scales.

trace_bytes() {
    wc -c <"$1.takt"
}

# replay_round KIND ROUNDS BUILD prints the nanoseconds of a replayed round. A replay is served
# recorded clock readings, so it is timed from outside, against the replay of a run a third as long.
replay_round() {
    local rounds run=$work/replay.$1
    for rounds in $(($2 / 3)) "$2"; do
        run_workload "$run.recorded" "takt=record$3" "$1" "$rounds"
        run_workload "$run.$rounds" "takt=replay=$run.recorded.takt$3" "$1" "$rounds"
    done
    calculate %f "($(seconds "$run.$2") - $(seconds "$run.$(($2 / 3))")) * 1e9 / ($2 - $(($2 / 3)))"
}

# recording_row RUN KIND ROUNDS BUILD
recording_row() {
    local run=$1 plain slowdown replayed speed recorded=$1.record$4
    plain=$(median_round "$run".plain.{1,2})
    slowdown=$(calculate %.2f "$(median_round "$recorded".{1,2}) / $plain")
    replayed=$(replay_round "$2" $(($3 / 2)) "$4")
    speed=$(calculate %.2f "$plain / $replayed")
    row "$2$4" "$(calculate %.1f "$plain / 1e6") ms" "$slowdown×" \
        "$(calculate %.1f "$(trace_bytes "$recorded.1") / $(figure "$recorded.1" turns)") B" "$speed×"
    if [[ $2 != Busy ]]; then
        echo "$slowdown" >>"$run$4.slowdowns"
        echo "$speed" >>"$run$4.speeds"
    fi
}

# recording_table TITLE KIND...
recording_table() {
    local kind rounds pass which run=$work/recording.$2
    heading "$1" \
        Kind "plain: round" "Recording ÷ plain" "Trace a turn" "Replay's speed ÷ plain"
    for kind in "${@:2}"; do
        rounds=$(rounds_of "$kind")
        for pass in 1 2; do
            run_workload "$run.plain.$pass" plain "$kind" "$rounds"
            for which in "${builds[@]}"; do
                run_workload "$run.record$which.$pass" "takt=record$which" "$kind" "$rounds"
            done
        done
        for which in "${builds[@]}"; do
            recording_row "$run" "$kind" "$rounds" "$which"
        done
    done
    for which in "${builds[@]}"; do
        row "Geometric mean$which" "" "$(geometric_mean <"$run$which.slowdowns")×" "" \
            "$(geometric_mean <"$run$which.speeds")×"
    done
}

# threads_speedup TOOL KIND prints how much more two threads do in a second than one.
threads_speedup() {
    local threads run=$work/threads
    for threads in 1 2; do
        run_workload "$run.$threads" "$1" "$2" "$(rounds_of "$2")" "-Dthreads=$threads"
    done
    calculate %.2f "2 * $(median_round "$run.1") / $(median_round "$run.2")"
}

section_recording() {
    local kind
    recording_table "Recording and replaying actors; the mean is without Busy" \
        PingPong Ring FanIn ForkJoin Creation Philosophers Big Busy
    actor_jars=pekko-1.1 recording_table "Recording and replaying everyday concurrent code" \
        Executor ConcurrentMap PrivateLock PrivateMonitor ContendedLock ContendedMonitor \
        AsyncStream Ask Typed Futures
    heading "Two threads on unrelated objects ÷ one thread" Kind plain Recording
    for kind in PrivateLock PrivateMonitor; do
        row $kind "$(threads_speedup plain $kind)×" "$(threads_speedup takt=record $kind)×"
    done
}

# scale_row KIND ROUNDS
scale_row() {
    local run=$work/scale start turns answered
    run_workload "$run" takt=record "$1" "$2"
    start=$EPOCHREALTIME
    turns=$(figure "$run" turns)
    answered=$(calculate %.2f "$EPOCHREALTIME - $start")
    run_workload "$run.replay" "takt=replay=$run.takt" "$1" "$2"
    row "$1" "$turns" "$(megabytes "$run") MB" "$(megabytes "$run.replay") MB" \
        "$(($(trace_bytes "$run") >> 20)) MB" "$answered s"
}

# At full length: 100 million messages, and a million short-lived actors.
section_scale() {
    local tenths
    heading "Long recordings, and runs a tenth as long" \
        Kind Turns "Memory, recording" "Memory, replay" "Trace file" "takt info"
    for tenths in 1 10; do
        scale_row FanIn $((250 * tenths * length / 100))
    done
    for tenths in 1 10; do
        scale_row Creation $((100 * tenths * length / 100))
    done
}
