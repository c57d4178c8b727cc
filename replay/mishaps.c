#include "replay/mishaps.h"

#include "base/real_time.h"
#include "replay/state.h"

/* A timer of 50 ms, rounded up to its wheel's tick, can beat a prompt reply. Programs sleep to let
 * others finish, so a thread's wait must be much shorter to be beaten. */
static const uint64_t LATEST_FOR_TIMER_NS = 60 * TAKT_NS_PER_MS;
static const uint64_t LATEST_FOR_THREAD_NS = 9 * TAKT_NS_PER_MS;
/* Delays must not add up to a long timeout: this much in all, and a share of the run's time. */
static const uint64_t LATEST_IN_ALL_NS = 200 * TAKT_NS_PER_MS;

enum {
    LATE_SHARE = 16,
    MOST_TIMEOUTS = 4,
    RESTS_PER_TIMEOUT = 16, /* a long run earns more */
    LULL_STEPS = 3,
    MOST_STRAGGLERS = 8,
    MOST_LOSSES = 2,
};

takt_mishaps takt_mishaps_make(const takt_scheduler_settings *settings, takt_random dice) {
    takt_mishaps mishaps = {.dice = dice};
    bool is_late = takt_random_below(&mishaps.dice, settings->allows_timeouts ? 8 : 4) != 0;
    uint64_t late_odds = UINT64_C(4) << takt_random_below(&mishaps.dice, 6);
    uint64_t loss_odds = UINT64_C(2) << takt_random_below(&mishaps.dice, 6);
    if (is_late && (settings->may_be_late || settings->allows_timeouts))
        mishaps.late_odds = late_odds;
    mishaps.loss_odds = settings->allows_loss ? loss_odds : 0;
    return mishaps;
}

static bool is_near(const takt_scheduler *scheduler, const takt_alarm *alarm, uint64_t gap_ns) {
    const takt_mishaps *mishaps = &scheduler->mishaps;
    bool is_timer = alarm->choice->kind == TAKT_CHOICE_JOB;
    return mishaps->late_ns + gap_ns <= (is_timer ? LATEST_FOR_TIMER_NS : LATEST_FOR_THREAD_NS) &&
           mishaps->all_late_ns + gap_ns <= LATEST_IN_ALL_NS + scheduler->now_ns / LATE_SHARE;
}

static bool spares_guards(const takt_scheduler *scheduler, uint64_t time_ns) {
    for (size_t i = 0; i < takt_agenda_count(&scheduler->agenda); i++) {
        uint64_t guarded_ns = takt_agenda_at(&scheduler->agenda, i)->guarded_from_ns;
        if (guarded_ns && time_ns >= guarded_ns)
            return false;
    }
    return true;
}

/* Whether only steps that the strategy has passed over are left. It is they that a real machine
 * would be slow with. */
static bool is_lull(takt_scheduler *scheduler) {
    size_t count = takt_offers_count(scheduler);
    for (size_t i = 0; i < count && count <= MOST_STRAGGLERS; i++) {
        if (scheduler->steps_written - takt_offers_at(scheduler, i)->enabler < LULL_STEPS)
            return false;
    }
    return count <= MOST_STRAGGLERS;
}

bool takt_mishaps_delay(takt_scheduler *scheduler) {
    takt_mishaps *mishaps = &scheduler->mishaps;
    const takt_alarm *alarm = takt_agenda_first(&scheduler->agenda);
    if (!alarm || !mishaps->late_odds || scheduler->outside)
        return false;
    uint64_t gap_ns = alarm->deadline_ns - scheduler->now_ns;
    bool is_timeout = !is_near(scheduler, alarm, gap_ns);
    if (is_timeout && (!scheduler->settings.allows_timeouts ||
                       mishaps->timeouts >= MOST_TIMEOUTS + scheduler->rests / RESTS_PER_TIMEOUT))
        return false;
    if (takt_random_below(&mishaps->dice, is_lull(scheduler) ? 2 : mishaps->late_odds) != 0 ||
        !spares_guards(scheduler, alarm->deadline_ns))
        return false;
    mishaps->timeouts += is_timeout;
    mishaps->late_ns += is_timeout ? 0 : gap_ns;
    mishaps->all_late_ns += is_timeout ? 0 : gap_ns;
    return true;
}

bool takt_mishaps_lose(takt_mishaps *mishaps) {
    bool is_lost = mishaps->loss_odds && mishaps->losses < MOST_LOSSES &&
                   takt_random_below(&mishaps->dice, mishaps->loss_odds) == 0;
    mishaps->losses += is_lost;
    return is_lost;
}
