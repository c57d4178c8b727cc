#include "replay/faults.h"

#include "base/real_time.h"
#include "replay/state.h"

/* A timer of 50 ms, rounded up to its wheel's tick, can beat a prompt reply. Programs sleep to let
 * others finish, so a thread's wait must be much shorter to be beaten. */
static const uint64_t LATEST_FOR_TIMER_NS = 60 * TAKT_NS_PER_MS;
static const uint64_t LATEST_FOR_THREAD_NS = 9 * TAKT_NS_PER_MS;
/* A thread's wait of 5 s is taken for a guard against hanging, which is never cut short. The JDK
 * works out what is left of a wait from the clock, and so asks for a little less. */
static const uint64_t GUARD_NS = 4999 * TAKT_NS_PER_MS;

enum {
    MOST_ALARMS = 256, /* each is looked at before a delay */
    MOST_TIMEOUTS = 4,
    RESTS_PER_TIMEOUT = 16, /* a long run earns more */
    LULL_STEPS = 3,
    MOST_STRAGGLERS = 8,
    MOST_LOSSES = 2,
};

takt_faults takt_faults_make(const takt_scheduler_settings *settings, takt_random dice) {
    takt_faults faults = {.dice = dice};
    bool is_late = takt_random_below(&faults.dice, settings->allows_timeouts ? 8 : 4) != 0;
    uint64_t late_odds = UINT64_C(4) << takt_random_below(&faults.dice, 6);
    uint64_t loss_odds = UINT64_C(2) << takt_random_below(&faults.dice, 6);
    if (is_late && (settings->may_be_late || settings->allows_timeouts))
        faults.late_odds = late_odds;
    faults.loss_odds = settings->allows_loss ? loss_odds : 0;
    return faults;
}

static bool is_timer(const takt_alarm *alarm) {
    return alarm->choice->kind == TAKT_CHOICE_JOB;
}

static uint64_t latest_for(const takt_alarm *alarm) {
    return is_timer(alarm) ? LATEST_FOR_TIMER_NS : LATEST_FOR_THREAD_NS;
}

/* Whether a delay leaves the program enough of every long wait. Short delays must not add up to a
 * timeout, and not even a timeout may use up a guard. */
static bool spares_long_waits(const takt_scheduler *scheduler, uint64_t gap_ns, bool is_timeout) {
    for (size_t i = 0; i < takt_agenda_count(&scheduler->agenda); i++) {
        const takt_alarm *alarm = takt_agenda_at(&scheduler->agenda, i);
        uint64_t suffered_ns = scheduler->faults.all_late_ns + gap_ns - alarm->late_at_ns;
        bool is_guard = !is_timer(alarm) && alarm->span_ns >= GUARD_NS;
        if (is_guard ? suffered_ns > alarm->span_ns / 4 * 3
                     : !is_timeout && alarm->span_ns > latest_for(alarm) &&
                           suffered_ns > alarm->span_ns / 2)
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

static bool has_deadline_in_reach(const takt_scheduler *scheduler) {
    size_t count = takt_agenda_count(&scheduler->agenda);
    return count && count <= MOST_ALARMS && !scheduler->outside;
}

static uint64_t gap_to_deadline(const takt_scheduler *scheduler) {
    return takt_agenda_first(&scheduler->agenda)->deadline_ns - scheduler->now_ns;
}

static bool takes_timeout(const takt_scheduler *scheduler) {
    return scheduler->faults.late_ns + gap_to_deadline(scheduler) >
           latest_for(takt_agenda_first(&scheduler->agenda));
}

bool takt_faults_could_delay(const takt_scheduler *scheduler) {
    return has_deadline_in_reach(scheduler) && !takes_timeout(scheduler) &&
           spares_long_waits(scheduler, gap_to_deadline(scheduler), false);
}

void takt_faults_count_delay(takt_scheduler *scheduler) {
    takt_faults *faults = &scheduler->faults;
    bool is_timeout = takes_timeout(scheduler);
    faults->timeouts += is_timeout;
    faults->late_ns += is_timeout ? 0 : gap_to_deadline(scheduler);
    faults->all_late_ns += gap_to_deadline(scheduler);
}

bool takt_faults_delay(takt_scheduler *scheduler) {
    takt_faults *faults = &scheduler->faults;
    if (!faults->late_odds || !has_deadline_in_reach(scheduler))
        return false;
    bool is_timeout = takes_timeout(scheduler);
    if (is_timeout && (!scheduler->settings.allows_timeouts ||
                       faults->timeouts >= MOST_TIMEOUTS + scheduler->rests / RESTS_PER_TIMEOUT))
        return false;
    if (takt_random_below(&faults->dice, is_lull(scheduler) ? 2 : faults->late_odds) != 0 ||
        !spares_long_waits(scheduler, gap_to_deadline(scheduler), is_timeout))
        return false;
    takt_faults_count_delay(scheduler);
    return true;
}

bool takt_faults_lose(takt_faults *faults) {
    bool is_lost = faults->loss_odds && faults->losses < MOST_LOSSES &&
                   takt_random_below(&faults->dice, faults->loss_odds) == 0;
    faults->losses += is_lost;
    return is_lost;
}
