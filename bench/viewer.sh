# shellcheck shell=bash disable=SC2154 # bench/run sets build.
# The viewer in headless Chromium. That draws in software, so the figures are script time and draw
# calls, not frames a second.

measure_viewer() {
    TAKT_BUILD=$build scripts/run-typescript tests/browser/benchmark.ts "$@"
}

section_viewer() {
    cmake --build "$build" --target viewer_subjects >&2
    heading "The viewer's frames" "Actors drawn" "Arrows" "Script a frame (ms)" "Draw calls" \
        "Script an update (ms)"
    measure_viewer frames 10000
    measure_viewer frames 100000
    heading "The viewer's delays" What Time
    measure_viewer first-frame 10000000
    measure_viewer latency
    heading "The viewer on a program at full speed" After "Turns a second" "A key's delay (ms)" \
        "Page's heap (MB)" "takt view (MB)"
    measure_viewer flood
}
