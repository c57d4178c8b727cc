# shellcheck shell=bash disable=SC2154 # bench/run sets build, work and length.
# The section that sets takt explore beside Fray, on the programs of bench/threads.

thread_programs=(Sessions Shutdown Ledger Transfers FreeList Handoff Settings)

# Fray runs on a copy of JDK 25 whose classes its plugin for jlink has rewritten.
link_frays_jdk() {
    local plugin
    plugin=$(jars_of fray-jdk)
    "$jdk/bin/jlink" --output "$work/fray-jdk" --add-modules java.se,jdk.unsupported \
        -J-javaagent:"$(echo "$cache"/jars/fray-jdk/fray-instrumentation-jdk-*.jar)" \
        -J--class-path="$plugin" -J--module-path="$plugin" \
        -J--add-modules=org.pastalab.fray.instrumentation.jdk \
        --fray-instrumentation --release-info add:IMPLEMENTOR=Fray >"$work/jlink.log" 2>&1 ||
        fail "jlink failed: $(tail "$work/jlink.log")"
    unzip -qoj "$cache"/jars/fray-jvmti/fray-jvmti-*.jar '*libjvmti.so' -d "$work"
}

# cpu_seconds COMMAND... runs it on one core, and counts every process that it starts.
cpu_seconds() {
    /usr/bin/time -q -f '%U + %S' -o "$work/cpu" taskset -c 0 "$@" >"$work/out" 2>"$work/err" || true
    calculate %.2f "$(<"$work/cpu")"
}

# search_with_takt PROGRAM ARGUMENT RUNS TRY prints its CPU seconds, and `found` or `clean`.
search_with_takt() {
    local seconds
    seconds=$(cpu_seconds "$build/bin/takt" explore --jobs 1 --runs "$3" --seed $(($4 * $3 + 1)) \
        --format json -o "$work/fail.takt" -- \
        "$jdk/bin/java" -cp "$build/programs/thread-bugs" "threads.$1" "$2")
    [[ -s $work/out ]] || fail "takt explore failed: $(tail "$work/err")"
    echo "$seconds $(jq -r 'if .finding then "found" else "clean" end' "$work/out")"
}

# The same. The JVM gets the flags that takt gives its own, and Fray keeps no coverage.
search_with_fray() {
    local seconds
    seconds=$(cpu_seconds "$work/fray-jdk/bin/java" \
        -XX:-UsePerfData -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -agentpath:"$work/libjvmti.so" \
        -javaagent:"$(echo "$cache"/jars/fray-agent/fray-instrumentation-agent-*.jar)" \
        --add-opens=java.base/{java.lang,java.util,java.util.concurrent.atomic}=ALL-UNNAMED \
        -cp "$(jars_of fray-core)" org.pastalab.fray.core.MainKt \
        --scheduler pos --timeline-coverage none --iter "$3" --output "$work/report" \
        --run-config cli --classpath "$build/programs/thread-bugs/" --clazz "threads.$1" \
        --method main --args "$2")
    if grep -qsE 'Error: .*(AssertionError|DeadlockException)' "$work/report/fray.log"; then
        echo "$seconds found"
    elif grep -qs 'Run finished' "$work/report/fray.log" && ! grep -q Error: "$work/report/fray.log"; then
        echo "$seconds clean"
    else
        fail "Fray failed: $(tail "$work/err" "$work/report/fray.log")"
    fi
}

# rate_of TOOL PROGRAM RUNS
rate_of() {
    local result
    result=$("search_with_$1" "$2" fixed "$3" 0)
    [[ $result == *clean ]] || fail "$1 found a bug in the fixed $2."
    calculate %.0f "$3 / ${result% *}" | tee -a "$work/$1.rates"
}

# time_to_bug TOOL PROGRAM RUNS TRIES. A miss counts with the time that it took.
time_to_bug() {
    local try misses
    for ((try = 0; try < $4; try++)); do
        "search_with_$1" "$2" planted "$3" $try
    done >"$work/tries"
    misses=$(grep -c clean "$work/tries") || true
    calculate %.2f "$(median <"$work/tries")" | tee -a "$work/$1.times" | tr -d '\n'
    ((misses == 0)) || echo ", missed $misses of $4"
}

section_fray() {
    local jdk name cells runs=$((30 * length)) tries=$(((5 * length + 99) / 100))
    jdk=$(scripts/find-jdk --install 25)
    scripts/fetch-jars fray-{core,jvmti,jdk,agent}
    link_frays_jdk
    heading "takt and Fray on one core of JDK 25, with at most $runs runs" Program \
        "Runs a CPU second: takt" Fray "CPU seconds to the bug: takt" Fray
    for name in "${thread_programs[@]}"; do
        cells=("$(rate_of takt "$name" $runs)")
        cells+=("$(rate_of fray "$name" $runs)")
        cells+=("$(time_to_bug takt "$name" $runs $tries)")
        cells+=("$(time_to_bug fray "$name" $runs $tries)")
        row "$name" "${cells[@]}"
    done
    cells=()
    for name in takt.rates fray.rates takt.times fray.times; do
        cells+=("$(calculate %g "$(median <"$work/$name")")")
    done
    row Median "${cells[@]}"
}
