#include "search/measure.h"

#include <stdlib.h>
#include <string.h>

#include "base/suggest.h"
#include "pattern/names.h"

takt_error takt_measure_parse(const char *text, takt_measure *measure) {
    static const char *const NAMES[] = {"bytecodes", "actor", "mailbox", NULL};
    *measure = (takt_measure){.kind = TAKT_MEASURE_ACTOR, .actors = text};
    if (*text == '/')
        return TAKT_OK;
    size_t length = strcspn(text, ":=");
    for (size_t i = 0; NAMES[i]; i++) {
        bool has_glob = text[length] != 0;
        *measure = (takt_measure){.kind = (takt_measure_kind)(TAKT_MEASURE_BYTECODES + i),
                                  .actors = has_glob ? text + length + 1 : "/*"};
        if (strlen(NAMES[i]) == length && strncmp(NAMES[i], text, length) == 0 &&
            *measure->actors) {
            if (has_glob && measure->kind == TAKT_MEASURE_BYTECODES)
                measure->kind = TAKT_MEASURE_ACTOR;
            return TAKT_OK;
        }
    }
    return takt_error_new("--maximize takes bytecodes, actor:ACTOR, mailbox or mailbox:ACTOR, not "
                          "'%s'; did you mean '%s'?",
                          text, takt_suggest(text, NAMES));
}

static void offer(const takt_measure *measure, const takt_known_owner *owner, uint64_t value,
                  takt_reading *reading) {
    if (owner->is_actor && (!reading->actor || value > reading->value) &&
        takt_glob_names_actor(measure->actors, owner->cost.path))
        *reading = (takt_reading){value, owner->cost.path};
}

/* A message that is never handled may never have got into the mailbox, so it is left out. */
static void count_arrival(const takt_measure *measure, const takt_schedule *schedule,
                          const takt_deed *deed, uint64_t *depths, takt_reading *reading) {
    uint32_t number = takt_numbering_find(&schedule->owners.ids, deed->effect.target);
    if (number && deed->effect.kind == TAKT_EFFECT_SEND && deed->handled_in)
        offer(measure, takt_owners_find(&schedule->owners, deed->effect.target), ++depths[number],
              reading);
}

static takt_error read_depths(const takt_measure *measure, const takt_schedule *schedule,
                              takt_reading *reading) {
    uint64_t *depths = calloc((size_t)schedule->owners.ids.count + 1, sizeof *depths);
    if (!depths)
        return takt_error_no_memory();
    for (uint32_t number = 1; number <= takt_event_count(schedule); number++) {
        const takt_event *event = takt_event_at(schedule, number);
        const takt_deed *cause = takt_deed_at(schedule, event->cause);
        if (cause && cause->moved_in == number)
            count_arrival(measure, schedule, cause, depths, reading);
        else if (cause && cause->handled_in == number && cause->effect.kind == TAKT_EFFECT_SEND)
            depths[takt_numbering_find(&schedule->owners.ids, cause->effect.target)]--;
        for (uint32_t i = 0; i < event->deed_count; i++) {
            const takt_deed *deed = takt_deed_at(schedule, event->first_deed + i);
            if (!deed->moved_in)
                count_arrival(measure, schedule, deed, depths, reading);
        }
    }
    free(depths);
    return TAKT_OK;
}

takt_error takt_measure_read(const takt_measure *measure, const takt_schedule *schedule,
                             takt_reading *reading) {
    *reading = (takt_reading){0};
    if (measure->kind == TAKT_MEASURE_MAILBOX)
        return read_depths(measure, schedule, reading);
    if (measure->kind == TAKT_MEASURE_BYTECODES && takt_schedule_summary(schedule))
        reading->value = takt_schedule_summary(schedule)->bytecodes;
    const takt_known_owner *owners = (const takt_known_owner *)schedule->owners.rows.data;
    for (uint32_t i = 0; measure->kind == TAKT_MEASURE_ACTOR && i < schedule->owners.ids.count; i++)
        offer(measure, &owners[i], owners[i].cost.bytecodes, reading);
    return TAKT_OK;
}
