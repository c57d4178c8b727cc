/* Adds what a JVM sends to the session's history. */
#include <string.h>

#include "debugger/inside.h"
#include "ipc/rows.h"

enum {
    LARGEST_HISTORY = 96 << 20 /* bytes of live turns */
};

static takt_error describe(takt_session *session, const Takt__Pb__Owner *owner) {
    takt_owner_description description = takt_owner_of_row(owner);
    return takt_owners_describe(&session->history.owners, &description);
}

static takt_name rename_for_history(void *context, takt_name name) {
    takt_session *session = context;
    const char *text = takt_live_client_name(session->jvm->client, name);
    takt_name *known = *text ? takt_array_at(&session->jvm_names, name, sizeof *known) : NULL;
    if (known && !*known)
        *known = takt_history_add_name(&session->history, text, strlen(text));
    return known ? *known : 0;
}

static void keep_position_in_history(takt_session *session) {
    uint64_t first = takt_history_first_turn(&session->history);
    if (session->status.position < first)
        session->status.position = first;
}

void takt_session_skip_to(takt_session *session, uint64_t turn) {
    takt_history_restart(&session->history, turn);
    takt_playback_forget(&session->playback, 1);
    takt_triggers_restart(&session->triggers);
    session->playback.start.turns = turn - 1;
    session->playback.start.is_rough = true;
    session->has_gap = true;
    session->status.revision++;
    keep_position_in_history(session);
}

takt_error takt_session_take_census(takt_session *session) {
    const Takt__Live__Reply *reply = NULL;
    takt_error error =
        takt_debuggee_ask(session->jvm, (takt_order){.verb = TAKT_VERB(ACTORS)}, &reply);
    for (size_t i = 0; !error && i < reply->n_actors; i++)
        error = describe(session, reply->actors[i]);
    if (error || !session->has_gap)
        return error;
    takt_scene *scene = &session->playback.start;
    const takt_numbering *ids = &session->history.owners.ids;
    session->has_gap = false;
    scene->is_rough = true;
    scene->figures.size = 0;
    takt_playback_forget(&session->playback, 1);
    for (size_t i = 0; i < reply->n_actors; i++) {
        const Takt__Pb__Owner *owner = reply->actors[i];
        takt_figure *figure = takt_scene_figure(scene, takt_numbering_find(ids, owner->id));
        if (!figure)
            return takt_error_no_memory();
        figure->created = 1;
        figure->creator = takt_numbering_find(ids, owner->creator);
    }
    return TAKT_OK;
}

static takt_error shed(takt_session *session) {
    takt_history *history = &session->history;
    uint64_t first = takt_history_turn_after_shedding(history);
    if (history->appended_size <= LARGEST_HISTORY || !first)
        return TAKT_OK;
    takt_error error = takt_playback_start_at(&session->playback, first);
    if (!error)
        takt_history_shed(history);
    keep_position_in_history(session);
    return error;
}

static takt_error hear_step(takt_session *session, const Takt__Live__Step *event) {
    takt_history *history = &session->history;
    if (event->turn && event->turn <= history->last_turn)
        return TAKT_OK;
    if (event->turn > history->last_turn + 1) {
        session->status.missed += event->turn - history->last_turn - 1;
        takt_session_skip_to(session, event->turn);
    }
    const takt_step *step = takt_live_client_step(session->jvm->client, event);
    if (!step)
        return takt_error_no_memory();
    if (takt_step_is_turn(step->kind))
        session->frontier.owner = 0;
    takt_error error = takt_history_append(history, step, rename_for_history, session);
    return error ? error : shed(session);
}

static void hear_pause(takt_session *session, const Takt__Live__Paused *paused) {
    const Takt__Live__Work *next = paused->next;
    session->jvm_next = !next
                            ? (takt_step){0}
                            : (takt_step){
                                  .kind = (takt_step_kind)next->kind,
                                  .name = takt_history_add_name(&session->history, next->class_name,
                                                                strlen(next->class_name)),
                                  .owner = next->owner,
                                  .sender = next->sender,
                                  .ordinal = next->ordinal,
                              };
    if (session->is_recording && paused->turns > session->history.last_turn)
        takt_session_skip_to(session, paused->turns + 1);
    if (session->is_recording)
        session->frontier = session->jvm_next;
}

static takt_error hear_note(takt_session *session, const Takt__Pb__Note *note) {
    uint64_t turn = session->jvm->is_serial ? note->turn : session->history.last_turn + 1;
    return takt_session_add_failure(session, (takt_note){.type = (takt_note_type)note->type,
                                                         .kind = note->kind,
                                                         .detail = note->detail,
                                                         .turn = turn,
                                                         .stack = note->stack});
}

takt_error takt_session_hear(void *context, takt_debuggee *jvm, const Takt__Live__Event *event) {
    takt_session *session = context;
    session->status.has_masks |= jvm->masker.all.mask.count > 0;
    session->status.hides_text |= jvm->masker.hides_text;
    if (jvm != session->jvm)
        return TAKT_OK;
    if (event->what_case == TAKT__LIVE__EVENT__WHAT_PAUSED)
        hear_pause(session, event->paused);
    /* A later description may be the better one, so those of turns that are run again are stale. */
    if (event->what_case == TAKT__LIVE__EVENT__WHAT_OWNER &&
        (session->is_recording || !takt_owners_find(&session->history.owners, event->owner->id)))
        return describe(session, event->owner);
    switch (session->is_recording ? event->what_case : TAKT__LIVE__EVENT__WHAT__NOT_SET) {
    case TAKT__LIVE__EVENT__WHAT_STEP:
        return hear_step(session, event->step);
    case TAKT__LIVE__EVENT__WHAT_NOTE:
        return hear_note(session, event->note);
    case TAKT__LIVE__EVENT__WHAT_SAMPLE:
        return takt_samples_add(&session->samples, event->sample);
    case TAKT__LIVE__EVENT__WHAT_MISSED:
        session->status.missed += jvm->is_serial ? 0 : event->missed;
        return TAKT_OK;
    default:
        return TAKT_OK;
    }
}
