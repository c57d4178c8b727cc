# shellcheck shell=bash disable=SC2154 # bench/run sets build, jdk and work.
# The sections on fixed costs: starting, one serial turn, and rewriting classes.

# start_up TITLE CLASS-PATH MAIN TOOL...
start_up() {
    local tool pass runs timed plain=("$work"/start.plain.{1..7})
    mapfile -t timed < <(with_builds "${@:4}")
    for pass in {1..7}; do
        for tool in plain "${timed[@]}"; do
            run_java "$work/start.${tool//[=,]/-}.$pass" "$tool" -cp "$2" "$3"
        done
    done
    row "$1" plain "$(calculate %.2f "$(seconds "${plain[@]}")") s" "$(megabytes "${plain[@]}") MB"
    for tool in "${timed[@]}"; do
        runs=("$work/start.${tool//[=,]/-}".{1..7})
        row "" "${tool#takt=}" \
            "$(calculate %+.2f "$(seconds "${runs[@]}") - $(seconds "${plain[@]}")") s" \
            "$(calculate %+d "$(megabytes "${runs[@]}") - $(megabytes "${plain[@]}")") MB"
    done
}

section_startup() {
    heading "Start-up: a whole short run, median of 7" Program Options Time "Peak memory"
    start_up "An empty main" "$build/programs/empty" Empty takt=scope={all,libs,app}
    start_up "A small actor program" "$build/programs/actors-pekko:$(jars_of pekko-actor)" \
        actors.FanIn takt=scope=all takt=seed=1 takt=seed=1,profile
}

# A serial run's own clocks are virtual, so turns are timed from outside: a million more of them add
# as many seconds to a run as one takes microseconds.
# time_turns NAME TOOL; in TOOL, ROUNDS stands for the length of the run.
time_turns() {
    local rounds run=$work/turns.$1
    for rounds in 50 150; do
        run_workload "$run.$rounds" "${2/ROUNDS/$rounds}" PingPong $rounds
    done
    row "$1" "$(calculate %.2f "$(seconds "$run.150") - $(seconds "$run.50")") µs"
}

section_turn() {
    local which
    heading "One turn that does nothing" Run Time
    time_turns plain plain
    for which in "${builds[@]}"; do
        time_turns "seeded$which" "takt=seed=1$which"
        time_turns "seeded+profile$which" "takt=seed=1,profile$which"
        time_turns "replay$which" "takt=replay=$work/turns.seeded$which.ROUNDS.takt$which"
    done
}

section_rewriter() {
    local classes=$work/classes jar plan speed growth
    heading "The rewriter, on one core, over java.base and the Scala and Pekko jars" \
        Plan "Class files read" "Size after ÷ before"
    "$jdk/bin/jimage" extract --dir "$classes" --include 'regex:/java\.base/.*' "$jdk/lib/modules"
    for jar in "$cache"/jars/pekko-actor/*.jar; do
        unzip -qo "$jar" '*.class' -d "$classes"
    done
    "$build/bin/rewrite_speed" "$classes" | while IFS=$'\t' read -r plan speed growth; do
        row "$plan" "$speed MB/s" "$growth"
    done
}
