#include "debugger/web/idea_talk.h"

#include <stdlib.h>
#include <string.h>

#include "base/source_spelling.h"

enum {
    NO_STEP = -1,
    LONGEST_STEP = 100000, /* in turns */
    LONGEST_VARS = 1000,   /* each may take two bytes */
    ROOM_FOR_EVENTS = TAKT_LONGEST_IDEA_REPLY - 2 * LONGEST_VARS - 600,
    MOST_PENDING = 100000,
};

/* One request, while it is being answered. */
typedef struct exchange {
    takt_idea_talk *talk;
    takt_idea_scene *scene;
    takt_cast *cast;
    const json_t *request;
    takt_arena arena;
    json_t *reply;
} exchange;

void takt_idea_talk_free(takt_idea_talk *talk) {
    takt_idea_scene_free(&talk->scene);
    takt_buffer_free(&talk->starts);
}

static uint64_t position_of(const exchange *self) {
    return takt_session_status_of(self->cast->session).position;
}

static json_int_t steps_taken(const exchange *self) {
    return (json_int_t)(self->talk->starts.size / sizeof(uint64_t));
}

static const char *text_in(const exchange *self, const char *name) {
    const char *text = json_string_value(json_object_get(self->request, name));
    return text ? text : "";
}

static json_t *step_reply(const char *type, json_int_t step, json_t *events, json_t *states) {
    return json_pack("{ss sI so so}", "responseType", type, "stepNum", step, "events", events,
                     "states", states);
}

static void queue_message(exchange *self, takt_idea_event event, const char *name,
                          const char *contents) {
    takt_buffer spelled = {0};
    takt_source_class_name(&spelled, name);
    const char *dot = strrchr(takt_buffer_text(&spelled), '.');
    event.text = *contents ? contents : dot ? dot + 1 : takt_buffer_text(&spelled);
    takt_idea_queue(self->scene, event);
    takt_buffer_free(&spelled);
}

static void queue_log(exchange *self, takt_idea_level level, const char *text) {
    takt_idea_queue(self->scene,
                    (takt_idea_event){.kind = TAKT_IDEA_LOG, .level = level, .text = text});
}

static void queue_turn(exchange *self, const takt_seen_turn *turn) {
    uint32_t owner = takt_cast_number(self->cast, turn->owner);
    if (takt_cast_is_receive(turn))
        queue_message(self,
                      (takt_idea_event){.kind = TAKT_IDEA_RECEIVED,
                                        .actor = owner,
                                        .sender = takt_cast_number(self->cast, turn->sender)},
                      turn->message, turn->contents);
    for (size_t at = 0; at < turn->effect_count; at++) {
        const takt_seen_effect *effect = &turn->effects[at];
        uint32_t target = effect->kind == TAKT_EFFECT_DEAD_LETTER
                              ? TAKT_CAST_DEAD_LETTERS
                              : takt_cast_number(self->cast, effect->target);
        if (effect->kind == TAKT_EFFECT_ACTOR)
            takt_idea_queue(self->scene,
                            (takt_idea_event){.kind = TAKT_IDEA_CREATED, .actor = target});
        else if (effect->kind == TAKT_EFFECT_SEND || effect->kind == TAKT_EFFECT_DEAD_LETTER)
            queue_message(
                self, (takt_idea_event){.kind = TAKT_IDEA_SENT, .actor = target, .sender = owner},
                effect->message, "");
    }
    if (*turn->printed)
        queue_log(self, TAKT_IDEA_INFO, turn->printed);
    size_t count = 0;
    const takt_note *failures = takt_session_failures(self->cast->session, &count);
    for (size_t i = 0; i < count; i++)
        if (failures[i].turn == turn->number)
            queue_log(self, TAKT_IDEA_ERROR, failures[i].detail);
    if (turn->stops)
        takt_idea_queue(self->scene,
                        (takt_idea_event){.kind = TAKT_IDEA_DESTROYED, .actor = owner});
}

static takt_error queue_turns_since(exchange *self, uint64_t first) {
    takt_seen_turns turns = {0};
    takt_error error = takt_session_trace_turns(self->cast->session, first,
                                                position_of(self) - first, &self->arena, &turns);
    for (size_t i = 0; !error && i < turns.count; i++)
        queue_turn(self, &turns.items[i]);
    return error;
}

/* `*receiver` is who receives in the next turn, or 0 if the viewer would not show that. */
static takt_error peek(exchange *self, uint32_t *receiver) {
    const takt_seen_turn *next = NULL;
    takt_arena_reset(&self->arena);
    takt_error error = takt_cast_next_turn(self->cast, &self->arena, &next);
    *receiver = next && takt_cast_is_receive(next) ? takt_cast_number(self->cast, next->owner) : 0;
    if (!takt_idea_actor_at(self->scene, *receiver))
        *receiver = 0;
    return error;
}

static bool is_at_end(const exchange *self) {
    takt_session_status status = takt_session_status_of(self->cast->session);
    return status.has_ended && status.position > status.last_turn;
}

static takt_error run_turn(exchange *self) {
    uint64_t position = position_of(self);
    takt_error error = takt_cast_go(self->cast, TAKT_MOVE_GOTO, position + 1);
    return error ? error : queue_turns_since(self, position);
}

static takt_error list_actors(exchange *self, takt_seen_actors *actors) {
    takt_error error = takt_cast_refresh(self->cast, &self->arena, actors);
    for (size_t i = 0; !error && i < actors->count; i++) {
        takt_idea_actor *actor =
            takt_idea_actor_at(self->scene, takt_cast_number(self->cast, actors->items[i].who));
        if (actor)
            actor->is_muted = actors->items[i].is_suppressed;
    }
    return error;
}

static json_t *state_of(exchange *self, uint32_t actor) {
    takt_cast_entry member = *takt_cast_member(self->cast, actor);
    takt_seen_state state = {.behaviour = ""};
    takt_buffer vars = {0};
    takt_error error =
        member.who.id ? takt_session_state(self->cast->session, member.who.id, &self->arena, &state)
                      : takt_error_new("No state");
    if (error)
        takt_buffer_append_text(&vars, takt_error_text(error));
    else
        takt_buffer_printf(&vars, "behaviour: %s", state.behaviour);
    for (size_t i = 0; !error && i < state.field_count; i++)
        takt_buffer_printf(&vars, "\n%s: %s", state.fields[i].name, state.fields[i].value);
    uint32_t rgb =
        member.who.id ? takt_cast_colour(self->cast, &member, error ? "" : state.behaviour) : 0;
    json_t *made = json_pack(
        "[{ss s{sf sf sf sf} so}]", "actorId", takt_idea_name(self->scene, actor), "behavior", "r",
        (rgb >> 16) / 255.0, "g", (rgb >> 8 & 255) / 255.0, "b", (rgb & 255) / 255.0, "a", 1.0,
        "vars", takt_idea_text(takt_buffer_text(&vars), LONGEST_VARS));
    takt_error_free(error);
    takt_buffer_free(&vars);
    return made;
}

/* Runs on to the next receive, and replies with the step that began at `start`. */
static takt_error finish_step(exchange *self, uint64_t start, uint32_t receiver) {
    uint32_t next = 0;
    takt_error error = peek(self, &next);
    for (size_t i = 0; !error && !next && !is_at_end(self) && i < LONGEST_STEP; i++) {
        error = run_turn(self);
        if (!error)
            error = peek(self, &next);
    }
    if (!error)
        error = list_actors(self, &(takt_seen_actors){0});
    if (error)
        return error;
    takt_buffer_append(&self->talk->starts, &start, sizeof start);
    json_t *events = takt_idea_hand_out(self->scene, ROOM_FOR_EVENTS, false);
    const takt_idea_actor *actor = takt_idea_actor_at(self->scene, receiver);
    bool shows_state =
        actor && actor->is_watched && actor->drawn_in && actor->drawn_in < self->scene->replies;
    self->reply = step_reply("ACTION_RESPONSE", steps_taken(self), events,
                             shows_state ? state_of(self, receiver) : json_array());
    return TAKT_OK;
}

static takt_error take_next_step(exchange *self) {
    uint64_t start = position_of(self);
    uint32_t receiver = 0;
    takt_error error = peek(self, &receiver);
    if (error)
        return error;
    if (takt_idea_owes(self->scene)) {
        self->reply =
            step_reply("ACTION_RESPONSE", NO_STEP,
                       takt_idea_hand_out(self->scene, ROOM_FOR_EVENTS, false), json_array());
    } else if (is_at_end(self)) {
        self->reply = json_pack("{ss}", "responseType", "EOT_RESPONSE");
    } else if (receiver && takt_idea_actor_at(self->scene, receiver)->is_tagged &&
               self->talk->reported != start) {
        self->talk->reported = start;
        self->reply = json_pack("{ss ss}", "responseType", "TAG_REACHED_RESPONSE", "actorId",
                                takt_idea_name(self->scene, receiver));
    } else {
        error = run_turn(self);
        return error ? error : finish_step(self, start, receiver);
    }
    return TAKT_OK;
}

static takt_error find_actor(exchange *self, const char *member, uint32_t *actor) {
    *actor = takt_idea_find(self->scene, text_in(self, member));
    return *actor ? TAKT_OK : takt_error_new("there is no actor '%s'", text_in(self, member));
}

static takt_error take_chosen_step(exchange *self, bool drops) {
    uint64_t start = position_of(self);
    uint32_t actor = 0;
    takt_seen_choice chosen = {0};
    takt_error error = find_actor(self, "receiverId", &actor);
    if (!error)
        error = takt_cast_choose(self->cast, 0, actor, drops, &chosen);
    if (!error && drops)
        queue_message(self,
                      (takt_idea_event){.kind = TAKT_IDEA_DROPPED,
                                        .actor = actor,
                                        .sender = takt_cast_number(self->cast, chosen.sender)},
                      chosen.message, "");
    if (!error)
        error = queue_turns_since(self, start);
    return error ? error : finish_step(self, start, actor);
}

static takt_error act(exchange *self) {
    const char *action = text_in(self, "actionType");
    bool begins = strcasecmp(action, "__INIT__") == 0, drops = strcasecmp(action, "__DROP__") == 0;
    self->talk->has_ended = strcasecmp(action, "__END__") == 0;
    if (self->talk->has_ended)
        return TAKT_OK;
    if (!begins && !drops && strcasecmp(action, "__NEXT__") != 0)
        return takt_error_new("unknown actionType '%s'", action);
    if (begins == self->talk->has_begun)
        return takt_error_new("the run has %s", begins ? "already begun" : "not begun");
    self->talk->has_begun = true;
    if (begins)
        return finish_step(self, position_of(self), 0);
    return drops || *text_in(self, "receiverId") ? take_chosen_step(self, drops)
                                                 : take_next_step(self);
}

static takt_error watch(exchange *self) {
    uint32_t actor = 0;
    bool is_on = json_is_true(json_object_get(self->request, "toGet"));
    takt_error error = find_actor(self, "actorId", &actor);
    if (error)
        return error;
    takt_idea_actor_at(self->scene, actor)->is_watched = is_on;
    self->reply = step_reply("ACTION_RESPONSE", NO_STEP, json_array(),
                             is_on ? state_of(self, actor) : json_array());
    return TAKT_OK;
}

static takt_error tag(exchange *self) {
    uint32_t actor = 0;
    bool is_on = json_is_true(json_object_get(self->request, "toTag"));
    takt_error error = find_actor(self, "actorId", &actor);
    if (error)
        return error;
    takt_idea_actor_at(self->scene, actor)->is_tagged = is_on;
    self->reply = json_pack("{ss ss sb}", "responseType", "TAG_RESPONSE", "actorId",
                            text_in(self, "actorId"), "toTag", is_on);
    return TAKT_OK;
}

static takt_error suppress(exchange *self) {
    uint32_t actor = 0;
    bool is_on = json_is_true(json_object_get(self->request, "toSuppress"));
    takt_error error = find_actor(self, "actorId", &actor);
    if (!error && actor != TAKT_CAST_DEAD_LETTERS)
        error = takt_session_suppress(self->cast->session,
                                      takt_cast_member(self->cast, actor)->who.path, is_on);
    if (error)
        return error;
    takt_idea_actor_at(self->scene, actor)->is_muted = is_on;
    self->reply = json_pack("{ss ss sb}", "responseType", "SUPPRESS_ACTOR_RESPONSE", "actorId",
                            text_in(self, "actorId"), "toSuppress", is_on);
    return TAKT_OK;
}

/* Queues what turns the viewer's actors into those at the position. The scene leaves out the
 * creation of those that are there already. */
static takt_error queue_cast(exchange *self) {
    takt_seen_actors actors = {0};
    takt_numbering living = {0};
    takt_error error = list_actors(self, &actors);
    for (size_t i = 0; !error && i < actors.count; i++)
        if (actors.items[i].is_alive &&
            !takt_numbering_add(&living, takt_cast_number(self->cast, actors.items[i].who)))
            error = takt_error_no_memory();
    for (uint32_t actor = TAKT_CAST_FIRST_ACTOR; !error && takt_cast_member(self->cast, actor);
         actor++)
        if (!takt_numbering_find(&living, actor))
            takt_idea_queue(self->scene,
                            (takt_idea_event){.kind = TAKT_IDEA_DESTROYED, .actor = actor});
    for (uint32_t i = 0; !error && i < living.count; i++)
        takt_idea_queue(self->scene, (takt_idea_event){.kind = TAKT_IDEA_CREATED,
                                                       .actor = (uint32_t)living.keys[i]});
    takt_numbering_free(&living);
    return error;
}

static takt_error go_back(exchange *self) {
    json_int_t step = json_integer_value(json_object_get(self->request, "stepNum"));
    if (step < 1 || step > steps_taken(self) + 1)
        return takt_error_new("stepNum must be from 1 to %lld", steps_taken(self) + 1);
    takt_error error = step > steps_taken(self)
                           ? TAKT_OK
                           : takt_cast_go(self->cast, TAKT_MOVE_GOTO,
                                          ((uint64_t *)self->talk->starts.data)[step - 1]);
    takt_seen_messages letters = {0};
    if (!error)
        error = takt_session_pending(self->cast->session, 0, MOST_PENDING, &self->arena, &letters);
    if (error)
        return error;
    self->talk->starts.size = (size_t)(step - 1) * sizeof(uint64_t);
    self->talk->reported = 0;
    takt_idea_rewind(self->scene);
    error = queue_cast(self);
    for (size_t at = 0; at < letters.count; at++) {
        const takt_seen_message *letter = &letters.items[at];
        takt_idea_event sent = {TAKT_IDEA_SENT, takt_cast_number(self->cast, letter->receiver),
                                takt_cast_number(self->cast, letter->sender), .is_quiet = true};
        if (!letter->is_system)
            queue_message(self, sent, letter->message, "");
    }
    json_t *events = takt_idea_hand_out(self->scene, ROOM_FOR_EVENTS, true);
    if (json_array_size(events) ==
        0) { /* Without an event the viewer would not empty its mailboxes. */
        queue_log(self, TAKT_IDEA_INFO, "Went back");
        json_decref(events);
        events = takt_idea_hand_out(self->scene, ROOM_FOR_EVENTS, true);
    }
    self->reply = step_reply("STEP_RESPONSE", step - 1, events, json_array());
    return error;
}

typedef struct seat {
    size_t rank;
    uint32_t actor;
} seat;

static int by_rank(const void *one, const void *other) {
    const seat *a = one, *b = other;
    return a->rank != b->rank ? takt_descending(b->rank, a->rank)
                              : takt_descending(b->actor, a->actor);
}

/* The actors of the display's rings, or if it has no topography all. */
static takt_error lay_out(exchange *self) {
    takt_buffer seats = {0};
    for (uint32_t actor = TAKT_CAST_FIRST_ACTOR; takt_cast_member(self->cast, actor); actor++) {
        const takt_idea_actor *shown = takt_idea_actor_at(self->scene, actor);
        if (!shown || !shown->drawn_in)
            continue;
        takt_look look = takt_cast_look(self->cast, takt_cast_member(self->cast, actor));
        if (self->cast->display->groups == 0 ||
            (look.group && strcmp(look.topography, "ring") == 0))
            takt_buffer_append(&seats, &(seat){look.rank, actor}, sizeof(seat));
    }
    if (seats.size == 0)
        return takt_error_new("no actor is on a ring");
    qsort(seats.data, seats.size / sizeof(seat), sizeof(seat), by_rank);
    json_t *names = json_array();
    for (size_t i = 0; i < seats.size / sizeof(seat) &&
                       json_dumpb(names, NULL, 0, JSON_COMPACT) < ROOM_FOR_EVENTS;
         i++)
        json_array_append_new(
            names, json_string(takt_idea_name(self->scene, ((seat *)seats.data)[i].actor)));
    self->reply = json_pack("{ss ss so}", "responseType", "TOPOGRAPHY_RESPONSE", "topographyType",
                            "RING", "orderedActorIds", names);
    takt_buffer_free(&seats);
    return TAKT_OK;
}

static takt_error dispatch(exchange *self) {
    static const struct {
        const char *type;
        takt_error (*answer)(exchange *);
    } REQUESTS[] = {
        {"ACTION_REQUEST", act},   {"STATE_REQUEST", watch},
        {"TAGACTOR_REQUEST", tag}, {"SUPPRESS_ACTOR_REQUEST", suppress},
        {"STEP_REQUEST", go_back}, {"TOPOGRAPHY_REQUEST", lay_out},
    };
    for (size_t i = 0; i < TAKT_COUNT(REQUESTS); i++)
        if (strcmp(REQUESTS[i].type, text_in(self, "requestType")) == 0)
            return REQUESTS[i].answer(self);
    return self->request ? takt_error_new("unknown requestType '%s'", text_in(self, "requestType"))
                         : takt_error_new("the request is not JSON");
}

json_t *takt_idea_answer(takt_idea_talk *talk, const json_t *request) {
    exchange self = {
        .talk = talk, .scene = &talk->scene, .cast = talk->scene.cast, .request = request};
    takt_error error = dispatch(&self);
    if (error) {
        /* A scene of its own, so that the refusal passes the events that wait. */
        takt_idea_scene refusal = {.cast = self.cast};
        takt_idea_queue(&refusal, (takt_idea_event){.kind = TAKT_IDEA_LOG,
                                                    .level = TAKT_IDEA_WARNING,
                                                    .text = takt_error_text(error)});
        json_decref(self.reply);
        self.reply = step_reply("ACTION_RESPONSE", NO_STEP,
                                takt_idea_hand_out(&refusal, ROOM_FOR_EVENTS, false), json_array());
        takt_idea_scene_free(&refusal);
    }
    takt_error_free(error);
    takt_arena_free(&self.arena);
    return self.reply;
}
