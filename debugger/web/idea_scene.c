#include "debugger/web/idea_scene.h"

#include <string.h>

enum {
    LONGEST_NAME = 80,
    LONGEST_TEXT = 400,
};

static const char DEAD_LETTERS[] = "deadLetters";

void takt_idea_scene_free(takt_idea_scene *scene) {
    takt_buffer_free(&scene->actors);
    takt_text_numbering_free(&scene->names);
    takt_buffer_free(&scene->queue);
    takt_arena_free(&scene->texts);
}

static void append_ascii(takt_buffer *out, const char *text, size_t most) {
    for (const uint8_t *at = (const uint8_t *)text; *at && out->size < most; at++) {
        bool is_plain = (*at >= ' ' && *at <= '~') || *at == '\n';
        if ((*at & 0xc0) != 0x80)
            takt_buffer_append(out, is_plain ? (const char *)at : "?", 1);
    }
}

json_t *takt_idea_text(const char *text, size_t most) {
    takt_buffer ascii = {0};
    append_ascii(&ascii, text, most);
    json_t *string = json_string(takt_buffer_text(&ascii));
    takt_buffer_free(&ascii);
    return string;
}

takt_idea_actor *takt_idea_actor_at(takt_idea_scene *scene, uint32_t actor) {
    const takt_cast_entry *member = takt_cast_member(scene->cast, actor);
    if (!member || (actor != TAKT_CAST_DEAD_LETTERS && member->is_system))
        return NULL;
    takt_idea_actor *found = takt_array_at(&scene->actors, actor, sizeof *found);
    if (found && actor == TAKT_CAST_DEAD_LETTERS)
        found->drawn_in = UINT64_MAX;
    return found;
}

const char *takt_idea_name(takt_idea_scene *scene, uint32_t actor) {
    takt_idea_actor *found =
        actor == TAKT_CAST_DEAD_LETTERS ? NULL : takt_idea_actor_at(scene, actor);
    for (unsigned try = 0; found && !found->name && try < 2; try++) {
        takt_buffer name = {0};
        append_ascii(&name, takt_short_name(takt_cast_member(scene->cast, actor)->who),
                     LONGEST_NAME);
        if (try > 0 || strcmp(takt_buffer_text(&name), DEAD_LETTERS) == 0)
            takt_buffer_printf(&name, "#%u", actor);
        uint32_t known = takt_text_numbering_count(&scene->names);
        uint32_t number =
            takt_text_numbering_add(&scene->names, takt_buffer_text(&name), name.size);
        found->name = number > known ? number : 0;
        takt_buffer_free(&name);
    }
    return found && found->name
               ? (const char *)takt_text_numbering_at(&scene->names, found->name).data
               : DEAD_LETTERS;
}

static bool is_alive(takt_idea_scene *scene, uint32_t actor) {
    const takt_idea_actor *found = takt_idea_actor_at(scene, actor);
    return found && found->drawn_in;
}

uint32_t takt_idea_find(takt_idea_scene *scene, const char *name) {
    for (uint32_t actor = 1; takt_cast_member(scene->cast, actor); actor++)
        if (is_alive(scene, actor) && strcmp(takt_idea_name(scene, actor), name) == 0)
            return actor;
    return 0;
}

void takt_idea_queue(takt_idea_scene *scene, takt_idea_event event) {
    const char *text =
        event.text ? takt_arena_text(&scene->texts, event.text, strnlen(event.text, LONGEST_TEXT))
                   : NULL;
    event.text = text ? text : "";
    takt_buffer_append(&scene->queue, &event, sizeof event);
}

bool takt_idea_owes(const takt_idea_scene *scene) {
    return scene->handed_out < scene->queue.size / sizeof(takt_idea_event);
}

static void empty_queue(takt_idea_scene *scene) {
    scene->queue.size = scene->handed_out = 0;
    takt_arena_reset(&scene->texts);
}

void takt_idea_rewind(takt_idea_scene *scene) {
    takt_idea_actor *actors = (takt_idea_actor *)scene->actors.data;
    for (size_t i = 0; i < scene->actors.size / sizeof *actors; i++) {
        actors[i].letters = 0;
        actors[i].is_tagged = false;
    }
    empty_queue(scene);
}

static const char *resource_of(takt_idea_scene *scene, uint32_t actor) {
    static const char *const RESOURCES[][2] = {
        {"sphere", "Sphere"},       {"capsule", "Capsule"},    {"cylinder", "Cylinder"},
        {"chopstick", "Chopstick"}, {"postbox", "Postkasten"}, {"robot", "Robot"},
        {"smiley", "Smiley"},
    };
    const char *shape = takt_cast_look(scene->cast, takt_cast_member(scene->cast, actor)).shape;
    for (size_t i = 0; i < TAKT_COUNT(RESOURCES); i++)
        if (strcmp(RESOURCES[i][0], shape) == 0)
            return RESOURCES[i][1];
    return "Cube";
}

/* The event as a string that holds JSON. */
static json_t *encode(takt_idea_scene *scene, const takt_idea_event *event) {
    static const char *const TYPES[] = {"ACTOR_CREATED",    "ACTOR_DESTROYED", "MESSAGE_SENT",
                                        "MESSAGE_RECEIVED", "MESSAGE_DROPPED", "LOG"};
    const takt_idea_actor *doer =
        takt_idea_actor_at(scene, event->kind == TAKT_IDEA_SENT ? event->sender : event->actor);
    json_t *object = json_pack("{ss sb}", "eventType", TYPES[event->kind], "isSuppressed",
                               event->is_quiet || (doer && doer->is_muted));
    if (event->kind == TAKT_IDEA_LOG) {
        json_object_update_new(object, json_pack("{si so}", "logType", event->level, "text",
                                                 takt_idea_text(event->text, LONGEST_TEXT)));
    } else if (event->kind <= TAKT_IDEA_DESTROYED) {
        json_object_update_new(object,
                               json_pack("{ss ss}", "actorId", takt_idea_name(scene, event->actor),
                                         "resourceId", resource_of(scene, event->actor)));
    } else {
        json_object_update_new(object, json_pack("{ss ss so}", "senderId",
                                                 takt_idea_name(scene, event->sender), "receiverId",
                                                 takt_idea_name(scene, event->actor), "msg",
                                                 takt_idea_text(event->text, LONGEST_TEXT)));
    }
    char *text = json_dumps(object, JSON_COMPACT);
    json_t *string = json_string(text);
    free(text);
    json_decref(object);
    return string;
}

/* Makes `event` one that the viewer can take. False if it is to be left out. */
static bool fit(takt_idea_scene *scene, takt_idea_event *event) {
    if (event->kind == TAKT_IDEA_LOG)
        return true;
    if (!is_alive(scene, event->sender))
        event->sender = TAKT_CAST_DEAD_LETTERS;
    const takt_idea_actor *actor = takt_idea_actor_at(scene, event->actor);
    if (!actor || (event->kind == TAKT_IDEA_CREATED) == (actor->drawn_in != 0))
        return false;
    if (event->kind >= TAKT_IDEA_RECEIVED && actor->letters == 0) {
        event->kind = TAKT_IDEA_SENT;
        event->is_quiet = true;
    }
    return true;
}

static void apply(takt_idea_scene *scene, const takt_idea_event *event) {
    takt_idea_actor *actor = takt_idea_actor_at(scene, event->actor);
    if (!actor)
        return;
    if (event->kind > TAKT_IDEA_DESTROYED) {
        actor->letters += event->kind == TAKT_IDEA_SENT ? 1 : -1;
        return;
    }
    actor->drawn_in = event->kind == TAKT_IDEA_CREATED ? scene->replies : 0;
    actor->letters = 0;
    actor->is_tagged = false;
}

json_t *takt_idea_hand_out(takt_idea_scene *scene, size_t room, bool is_rewind) {
    json_t *events = json_array();
    scene->replies++;
    while (takt_idea_owes(scene)) {
        takt_idea_event queued = ((takt_idea_event *)scene->queue.data)[scene->handed_out],
                        event = queued;
        if (!fit(scene, &event)) {
            scene->handed_out++;
            continue;
        }
        /* A rewind is applied at once, but a new actor gets its mailbox only a frame later. */
        if (is_rewind && event.kind == TAKT_IDEA_SENT &&
            takt_idea_actor_at(scene, event.actor)->drawn_in == scene->replies)
            break;
        json_t *encoded = encode(scene, &event);
        size_t size = 1 + json_dumpb(encoded, NULL, 0, JSON_ENCODE_ANY);
        if (size > room) {
            json_decref(encoded);
            break;
        }
        room -= size;
        json_array_append_new(events, encoded);
        apply(scene, &event);
        scene->handed_out += event.kind == queued.kind;
    }
    if (!takt_idea_owes(scene))
        empty_queue(scene);
    return events;
}
