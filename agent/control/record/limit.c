#include "agent/control/record/limit.h"

#include "agent/control/record/thread_log.h"

static atomic_int alarms;

void takt_limit_count_alarm(int change) {
    atomic_fetch_add_explicit(&alarms, change, memory_order_relaxed);
}

/* Nothing has run since the last check, and nothing is due to. */
static bool is_idle(void) {
    static uint64_t turns_at_rest = UINT64_MAX;
    uint64_t before = turns_at_rest;
    bool is_at_rest = alarms <= 0 && takt_thread_logs_are_at_rest();
    turns_at_rest = is_at_rest ? takt_thread_logs_turns() : UINT64_MAX;
    return is_at_rest && turns_at_rest == before;
}

static bool is_reached(const takt_run *run) {
    takt_until until = takt_run_options(run)->until;
    switch (until.kind) {
    case TAKT_UNTIL_IDLE:
        return is_idle();
    case TAKT_UNTIL_TURNS:
        return takt_thread_logs_turns() >= until.amount;
    default:
        return false;
    }
}

void takt_limit_check(takt_run *run) {
    if (is_reached(run))
        takt_run_reach_limit(run);
}
