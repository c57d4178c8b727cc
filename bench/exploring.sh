# shellcheck shell=bash disable=SC2154 # bench/run sets jdk, build, work and length.
# The sections on takt explore: how soon it finds a bug, and how fast it runs.

# bug_command LIBRARY NAME ARGUMENT... sets `program`.
bug_command() {
    program=("$jdk/bin/java" -cp "$build/programs/bugs:$(jars_of "$1")" "bugs.$2" "${@:3}")
}

# explore_json FLAG... searches `program` with one job.
explore_json() {
    "$build/bin/takt" explore --jobs 1 --format json -o "$work/fail.takt" "$@" -- "${program[@]}" \
        2>"$work/explore.log" || (($? == 1)) || fail "takt explore failed: $(tail "$work/explore.log")"
}

# first_failure FLAG... prints the runs and seconds until a failure has been replayed and explained.
first_failure() {
    explore_json "$@" |
        jq -r '"\(if .finding then .finding.run else "over \(.runs)" end) (\(.seconds | round) s)"'
}

# Prints the same for plain reruns, each in its own JVM. A program that runs on has passed.
first_plain_failure() {
    local run most=$(((20 * length + 99) / 100)) start=$SECONDS
    for ((run = 1; run <= most; run++)); do
        timeout 5 "${program[@]}" >"$work/plain.log" 2>&1 || true
        if grep -q 'AssertionError\|IllegalStateException' "$work/plain.log"; then
            echo "$run ($((SECONDS - start)) s)"
            return
        fi
    done
    echo "over $most ($((SECONDS - start)) s)"
}

section_bugs() {
    local name library flags strategy cells program runs=$(((1000 * length + 99) / 100))
    heading "Runs and seconds to the first failure" Program Mix random pct pos delay "Plain reruns"
    while read -r name library flags; do
        [[ $name =~ ${TAKT_BUGS:-.} ]] || continue
        bug_command "$library" "$name"
        read -ra flags <<<"$flags --runs $runs"
        cells=("$name" "$(first_failure "${flags[@]}")")
        for strategy in random pct pos delay; do
            cells+=("$(first_failure "${flags[@]}" --strategy $strategy)")
        done
        row "${cells[@]}" "$(first_plain_failure </dev/null)"
    done <<-'END'
	TwoReporters pekko-1.1
	LateSubscription pekko-1.1
	PoisonedPool pekko-1.1
	SenderInCallback pekko-1.1
	LateAttempt pekko-1.1 --allow timeouts
	StaleFlush pekko-1.1 --expect Planned
	LostStash pekko-1.0 --expect Planned
	StaleVote pekko-1.1
	HastyTest pekko-1.1
	MeddlingListener pekko-1.1
	LateConsumer pekko-1.1
	SkippedRoutee pekko-1.1
	END
}

# schedule_rate HOW RUNS searches `program` on one core, and prints a row. It samples the resident
# memory of takt and its JVMs once a second.
schedule_rate() {
    local search samples=$work/resident
    taskset -c 0 "$build/bin/takt" explore --jobs 1 --runs "$2" --format json \
        -- "${program[@]}" >"$work/rate.json" &
    search=$!
    while ps -o rss= -p $search --ppid $search | awk '{ sum += $1 } END { print sum; exit !sum }'; do
        sleep 1
    done >"$samples" || true
    wait $search
    row "$1" "$2" "$(jq '.runs / .seconds * 10 | round / 10' "$work/rate.json")" \
        "$(awk '$1 { all[++n] = $1 } END {
            for (part = 1; part <= 4; part++)
                printf "%s%.0f", (part > 1 ? ", " : ""), all[int((n * part + 4) / 5)] / 1024
        }' "$samples") MB"
}

# schedule_rates HOW RUNS
schedule_rates() {
    schedule_rate "$@"
    [[ -z $against ]] || build=$against schedule_rate "$1@against" "$2"
}

section_schedules() {
    local program
    heading "Schedules a second on one core, for a program of 100 turns" \
        JVM Runs "Runs a second" "Memory after 1, 2, 3 and 4 fifths"
    bug_command pekko-1.1 Busy 20 fixed
    schedule_rates "One, warm" $((100 * length))
    program=(env "${program[0]}" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC "${program[@]:1}")
    schedule_rates "A fresh one each time" $(((10 * length + 99) / 100))
}
