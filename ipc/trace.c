#include "ipc/trace.h"

const char *takt_control_name(takt_control control) {
    static const char *const NAMES[] = {"observed", "partial", "full"};
    return NAMES[control];
}

const char *takt_end_reason_name(takt_end_reason reason) {
    static const char *const NAMES[] = {"exit", "until", "signal", "hang", "diverged", "dump"};
    return NAMES[reason];
}

const char *takt_step_kind_name(takt_step_kind kind) {
    static const char *const NAMES[] = {"message",     "system",  "task", "timer", "thread",
                                        "resume",      "signal",  "move", "empty", "dead-letter",
                                        "initialiser", "promote", "drop", "fault"};
    return (unsigned)kind < sizeof NAMES / sizeof *NAMES ? NAMES[kind] : "unknown";
}

const char *takt_ending_name(takt_ending ending) {
    static const char *const NAMES[] = {"done",   "blocked", "paused", "yielded",
                                        "nested", "stalled", "cut"};
    return (unsigned)ending < sizeof NAMES / sizeof *NAMES ? NAMES[ending] : "unknown";
}
