#include "search/housekeeping.h"

#include "base/glob.h"

static bool has_suffix(const char *text, const char *suffix) {
    size_t length = strlen(text);
    return length >= strlen(suffix) && strcmp(text + length - strlen(suffix), suffix) == 0;
}

static bool is_housekeeper(const takt_schedule *schedule, takt_id actor) {
    static const char *const PATHS[] = {"/",
                                        "/system",
                                        "/system/deadLetterListener",
                                        "/system/eventStreamUnsubscriber*",
                                        "/system/actorClassificationUnsubscriber*",
                                        "/system/Materializers",
                                        "/system/Materializers/StreamSupervisor-?"};
    const takt_known_owner *owner = takt_owners_find(&schedule->owners, actor);
    return !owner || takt_glob_matches_any(PATHS, TAKT_COUNT(PATHS), owner->cost.path) ||
           has_suffix(owner->cost.class_name, ".LocalActorRefProvider$Guardian");
}

/* Whether a system message only keeps the library's books. */
static bool is_inert(const takt_schedule *schedule, const takt_deed *send) {
    const char *name = takt_trace_reader_name(schedule->reader, send->effect.name);
    if (!has_suffix(name, ".DeathWatchNotification"))
        return has_suffix(name, ".Supervise") || has_suffix(name, ".Watch") ||
               has_suffix(name, ".Unwatch");
    /* A watcher tells itself Terminated; a mere parent does not. */
    const takt_event *turn = takt_event_at(schedule, send->handled_in);
    for (uint32_t i = 0; turn && i < turn->deed_count; i++) {
        const takt_effect *effect = &takt_deed_at(schedule, turn->first_deed + i)->effect;
        if (effect->kind == TAKT_EFFECT_SEND && effect->target == turn->owner)
            return false;
    }
    return true;
}

bool takt_deed_is_mail(const takt_schedule *schedule, const takt_deed *deed) {
    return deed->effect.kind == TAKT_EFFECT_SEND && !is_housekeeper(schedule, deed->effect.target);
}

bool takt_deed_changes_life(const takt_schedule *schedule, const takt_deed *deed) {
    return deed->effect.kind == TAKT_EFFECT_SYSTEM_SEND && !is_inert(schedule, deed) &&
           !is_housekeeper(schedule, deed->effect.target);
}
