#include "search/learning.h"

typedef enum role {
    SEEDED,
    AIMED,
    VARIED,
    VARIED_OR_AIMED,
} role;

enum {
    ROUND = 8,
    /* More than `stale_aims` has bits, so that some runs are always aimed. */
    STALE_MEMORY = 24,
    /* Each scout waits until the search is so many times as long as at the last. */
    SCOUTING_GAP = 8,
    /* Its JVM costs as much as some hundred runs, and most bugs show before it. */
    FIRST_SCOUTING = 48,
};

/* By the seed, unless the search is a shard. The odd ones switch only between turns, which finds
 * most bugs of actors. */
static const role WITH_ACTORS[ROUND] = {AIMED,           SEEDED, SEEDED, SEEDED,
                                        VARIED_OR_AIMED, SEEDED, SEEDED, VARIED};
static const role WITH_ONLY_THREADS[ROUND] = {SEEDED, SEEDED, AIMED, VARIED_OR_AIMED,
                                              SEEDED, AIMED,  AIMED, VARIED_OR_AIMED};

void takt_learning_free(takt_learning *learning) {
    takt_shared_sites_free(&learning->shared);
    takt_corpus_free(&learning->corpus);
    takt_trial_free(&learning->scout);
}

static void aim(takt_learning *learning, takt_random *dice, takt_trial *trial) {
    static const size_t DELAYS[] = {0, 1, 1, 1, 1, 2, 2, 3};
    bool has_plain = takt_shared_sites_focus(&learning->shared, dice, &trial->hint);
    bool sweeps = takt_random_below(dice, 3) &&
                  takt_shared_sites_sweep(&learning->shared, dice, &trial->hint);
    if (!sweeps)
        takt_shared_sites_aim(&learning->shared, dice,
                              DELAYS[takt_random_below(dice, TAKT_COUNT(DELAYS))], &trial->hint);
    /* The fields that delayed parties have used also tell them apart. */
    bool sees_fields = has_plain || sweeps || takt_random_below(dice, 4) == 0;
    if (learning->picks_levels)
        trial->switch_level = sees_fields ? TAKT_SWITCH_FIELDS : TAKT_SWITCH_SYNC;
}

static bool vary(takt_learning *learning, takt_random *dice, takt_trial *trial) {
    if (!takt_corpus_vary(&learning->corpus, dice, trial))
        return false;
    trial->hint.terms.variation = takt_random_next(dice) | 1;
    takt_shared_sites_focus(&learning->shared, dice, &trial->hint);
    takt_shared_sites_aim(&learning->shared, dice, takt_random_below(dice, 2), &trial->hint);
    return true;
}

void takt_learning_plan(takt_learning *learning, takt_trial *trial) {
    const role *roles = learning->has_only_threads ? WITH_ONLY_THREADS : WITH_ACTORS;
    role wanted = roles[(learning->first_seed + learning->planned++) % ROUND];
    takt_random dice = {takt_hash_pair(trial->seed, ROUND)};
    trial->hint.terms.wants_touches = true;
    /* The more aimed runs have only repeated others, the more give way to varied ones. */
    if (wanted == AIMED && learning->stale_aims >> takt_random_below(&dice, STALE_MEMORY) & 1)
        wanted = VARIED_OR_AIMED;
    if (wanted == SEEDED || (wanted != AIMED && vary(learning, &dice, trial)))
        return;
    if (wanted != VARIED && learning->shared.numbers.count)
        aim(learning, &dice, trial);
}

/* A library's first use has points that later ones lack, so such a run depends on its JVM's past.
 */
static bool has_library_points(const takt_trial *trial) {
    return trial->touches.size && !((const takt_touch *)trial->touches.data)->object;
}

takt_error takt_learning_take_in(takt_learning *learning, const takt_trial *trial) {
    if (has_library_points(trial) || !takt_event_count(&trial->schedule))
        return TAKT_OK;
    takt_shared_sites *shared = &learning->shared;
    uint32_t known = shared->plain_count;
    takt_contacts found;
    takt_novelty novelty = TAKT_NEW_HISTORY;
    takt_error error = takt_contacts_find(&found, trial);
    if (!error && !takt_shared_sites_add(shared, &found))
        error = takt_error_no_memory();
    /* What takt did not control may not come again. */
    if (!error && takt_schedule_summary(&trial->schedule)->end.control == TAKT_CONTROL_FULL)
        error = takt_corpus_add(&learning->corpus, trial, &found, shared, &novelty);
    takt_contacts_free(&found);
    if (trial->hint.terms.is_focused && !trial->hint.terms.is_guided)
        learning->stale_aims =
            (uint16_t)(learning->stale_aims << 1 | (novelty == TAKT_NOTHING_NEW));

    if (!trial->wants_races && shared->plain_count - known > learning->scouts_fields) {
        learning->scouts_fields = shared->plain_count - known;
        takt_trial_copy_request(&learning->scout, trial);
    }
    shared->knows_races |= trial->wants_races;
    return error;
}

bool takt_learning_plan_scout(takt_learning *learning, bool is_last, takt_trial *scout) {
    bool is_due =
        learning->planned >= FIRST_SCOUTING && learning->planned >= learning->next_scouting;
    if (!learning->scouts_fields || !(is_due || is_last))
        return false;
    learning->scouts_fields = 0;
    learning->next_scouting = learning->planned * SCOUTING_GAP;
    takt_trial_move(scout, &learning->scout);
    scout->is_fresh = scout->wants_races = true;
    return true;
}
