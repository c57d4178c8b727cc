#include "debugger/web/display.h"

#include <errno.h>
#include <libwebsockets.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "base/glob.h"
#include "base/json_file.h"
#include "base/suggest.h"
#include "debugger/colour.h"

enum {
    LARGEST_FILE = 16 << 20,
    MOST_RULES = 10000,
    PLAIN_SHAPES = 7, /* those that are handed out unasked */
    FARTHEST = 1000,
};

/* viewer/scene/shapes.ts draws them. */
static const char *const SHAPES[] = {"sphere",   "cube",  "capsule", "diamond",
                                     "cylinder", "cone",  "torus",   "chopstick",
                                     "postbox",  "robot", "smiley",  NULL};

typedef struct rule {
    const char *match;
    bool is_of_behaviour;
    bool sets_suppressed;
    takt_look look;
    const json_t *order;
} rule;

typedef struct reading {
    takt_display *display;
    bool is_hint;
    takt_buffer rules;
} reading;

static takt_error choose(const char *what, const char *text, const char *const *choices,
                         const char **out) {
    for (const char *const *choice = choices; *choice; choice++) {
        *out = *choice;
        if (strcasecmp(*choice, text) == 0)
            return TAKT_OK;
    }
    return takt_error_new("unknown %s '%s'; did you mean '%s'?", what, text,
                          takt_suggest(text, choices));
}

static takt_error check_members(json_t *object, const char *const *names) {
    if (!json_is_object(object))
        return takt_error_new("expected an object with members such as '%s'", names[0]);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(object, name, value) {
        const char *const *known = names;
        while (*known && strcmp(*known, name) != 0)
            known++;
        if (!*known)
            return takt_error_new("unknown member '%s'; did you mean '%s'?", name,
                                  takt_suggest(name, names));
    }
    return TAKT_OK;
}

/* The first of two spellings that is there and not null. */
static json_t *member(const json_t *object, const char *name, const char *other) {
    json_t *value = json_object_get(object, name);
    if ((!value || json_is_null(value)) && other)
        value = json_object_get(object, other);
    return json_is_null(value) ? NULL : value;
}

static takt_error read_text(const json_t *value, const char *name, const char **out) {
    *out = json_string_value(value);
    return *out ? TAKT_OK : takt_error_new("'%s' needs a string", name);
}

static takt_error read_colour(const json_t *value, takt_look *look) {
    const char *text = NULL;
    takt_error error = read_text(value, "colour", &text);
    look->has_colour = true;
    return error ? error : takt_colour_parse(text, &look->rgb);
}

static takt_error read_place(const json_t *value, takt_look *look) {
    look->has_place = json_array_size(value) == 3;
    for (size_t i = 0; i < 3 && look->has_place; i++) {
        look->place[i] = json_number_value(json_array_get(value, i));
        look->has_place =
            json_is_number(json_array_get(value, i)) && fabs(look->place[i]) <= FARTHEST;
    }
    return look->has_place
               ? TAKT_OK
               : takt_error_new("'at' needs [x, y, z] in metres, each within %d of 0", FARTHEST);
}

static takt_error read_whole(const char *path, takt_buffer *contents) {
    struct stat status;
    if (stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size > LARGEST_FILE))
        return takt_error_new("%s is not a file of at most %d MiB", path, LARGEST_FILE >> 20);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return takt_error_system(errno, "cannot read %s", path);
    char chunk[BUFSIZ];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, file)) > 0;)
        takt_buffer_append(contents, chunk, size);
    fclose(file);
    const char *text = takt_buffer_text(contents);
    bool is_model = strncmp(text, "glTF", 4) == 0 || strstr(text, "\"asset\"");
    return is_model ? TAKT_OK : takt_error_new("%s is not a glTF model", path);
}

static takt_error read_model(reading *from, const json_t *value, takt_look *look) {
    takt_display *display = from->display;
    takt_error error = read_text(value, "model", &look->shape);
    if (error || from->is_hint)
        return error ? error : takt_error_new("only a config file can name a model");
    takt_buffer contents = {0}, encoded = {0};
    error = read_whole(look->shape, &contents);
    size_t room = contents.size / 3 * 4 + 8;
    if (!error && takt_buffer_extend(&encoded, room)) {
        lws_b64_encode_string((char *)contents.data, (int)contents.size, (char *)encoded.data,
                              (int)room);
        display->models = display->models ? display->models : json_object();
        encoded.failed = json_object_set_new(display->models, look->shape,
                                             json_string((char *)encoded.data)) != 0;
    }
    if (!error && encoded.failed)
        error = takt_error_no_memory();
    takt_buffer_free(&contents);
    takt_buffer_free(&encoded);
    return error;
}

static takt_error read_actors(reading *from, json_t *object, rule *made) {
    static const char *const MEMBERS[] = {"match", "shape", "model",    "colour",
                                          "color", "at",    "suppress", NULL};
    takt_error error = check_members(object, MEMBERS);
    const char *shape = NULL;
    const json_t *value = member(object, "shape", NULL);
    if (!error && value)
        error = read_text(value, "shape", &shape);
    if (!error && shape)
        error = choose("shape", shape, SHAPES, &made->look.shape);
    value = member(object, "model", NULL);
    if (!error && value)
        error = read_model(from, value, &made->look);
    value = member(object, "colour", "color");
    if (!error && value)
        error = read_colour(value, &made->look);
    value = member(object, "at", NULL);
    if (!error && value)
        error = read_place(value, &made->look);
    value = member(object, "suppress", NULL);
    made->sets_suppressed = value;
    made->look.is_suppressed = json_is_true(value);
    if (!error && value && !json_is_boolean(value))
        error = takt_error_new("'suppress' needs true or false");
    return error;
}

static takt_error read_topography(reading *from, json_t *object, rule *made) {
    static const char *const MEMBERS[] = {"match", "kind", "order", NULL};
    static const char *const KINDS[] = {"ring", "grid", "line", NULL};
    const char *text = NULL;
    takt_error error = check_members(object, MEMBERS);
    if (!error)
        error = read_text(member(object, "kind", NULL), "kind", &text);
    if (!error)
        error = choose("kind", text, KINDS, &made->look.topography);
    made->look.group = ++from->display->groups;
    made->order = member(object, "order", NULL);
    bool is_list = !made->order || json_is_array(made->order);
    for (size_t i = 0; i < json_array_size(made->order); i++)
        is_list &= json_is_string(json_array_get(made->order, i));
    return error || is_list ? error : takt_error_new("'order' needs a list of names");
}

static takt_error read_list(reading *from, const json_t *root, const char *name,
                            takt_error (*read_one)(reading *, json_t *, rule *)) {
    const json_t *list = member(root, name, NULL);
    if (list && !json_is_array(list))
        return takt_error_new("'%s' needs a list", name);
    for (size_t i = 0; i < json_array_size(list); i++) {
        rule made = {0};
        takt_error error = read_one(from, json_array_get(list, i), &made);
        if (!error)
            error = read_text(member(json_array_get(list, i), "match", NULL), "match", &made.match);
        if (error)
            return takt_error_wrap(error, "%s[%zu]", name, i);
        takt_buffer_append(&from->rules, &made, sizeof made);
    }
    return TAKT_OK;
}

static takt_error read_behaviours(reading *from, json_t *object) {
    if (object && !json_is_object(object))
        return takt_error_new("'behaviours' needs an object such as {\"busy\": \"red\"}");
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(object, name, value) {
        rule made = {.match = name, .is_of_behaviour = true};
        takt_error error = read_colour(value, &made.look);
        if (error)
            return takt_error_wrap(error, "behaviour '%s'", name);
        takt_buffer_append(&from->rules, &made, sizeof made);
    }
    return TAKT_OK;
}

static takt_error keep(const reading *from, json_t *root) {
    takt_display *display = from->display;
    takt_buffer *rules = &display->rules;
    size_t before = rules->size, added = from->rules.size;
    size_t at = from->is_hint ? display->hint_count * sizeof(rule) : before;
    if (added == 0)
        return TAKT_OK;
    if (before + added > MOST_RULES * sizeof(rule))
        return takt_error_new("there are more than %d settings", MOST_RULES);
    display->sources = display->sources ? display->sources : json_array();
    if (from->rules.failed || json_array_append(display->sources, root) ||
        !takt_buffer_extend(rules, added))
        return takt_error_no_memory();
    memmove(rules->data + at + added, rules->data + at, before - at);
    memcpy(rules->data + at, from->rules.data, added);
    display->hint_count += from->is_hint ? added / sizeof(rule) : 0;
    return TAKT_OK;
}

/* Takes all of it or none. */
static takt_error read_settings(takt_display *display, json_t *root, bool is_hint) {
    static const char *const MEMBERS[] = {"actors", "topographies", "behaviours", "behaviors",
                                          NULL};
    reading from = {.display = display, .is_hint = is_hint};
    takt_error error = check_members(root, MEMBERS);
    if (!error)
        error = read_list(&from, root, "actors", read_actors);
    if (!error)
        error = read_list(&from, root, "topographies", read_topography);
    if (!error)
        error = read_behaviours(&from, member(root, "behaviours", "behaviors"));
    if (!error)
        error = keep(&from, root);
    takt_buffer_free(&from.rules);
    return error;
}

takt_error takt_display_read_config(takt_display *display, const char *path) {
    json_t *root = NULL;
    takt_error error = takt_json_file_read(path, LARGEST_FILE, &root);
    json_t *settings = member(root, "display", NULL);
    if (!error && settings)
        error = takt_error_wrap(read_settings(display, settings, false), "%s: display", path);
    json_decref(root);
    return error;
}

takt_error takt_display_hint(takt_display *display, const char *json) {
    static const char NAME[] = "the program's display hint";
    json_t *root = NULL;
    takt_error error =
        takt_json_parse((takt_bytes){(const uint8_t *)json, strlen(json)}, NAME, &root);
    if (!error)
        error = takt_error_wrap(read_settings(display, root, true), NAME);
    json_decref(root);
    return error;
}

void takt_display_free(takt_display *display) {
    takt_buffer_free(&display->rules);
    json_decref(display->sources);
    json_decref(display->models);
    *display = (takt_display){0};
}

/* Whether the pattern fits all of `text`, or its part after the last `separator`. */
static bool fits(const char *pattern, const char *text, char separator) {
    const char *last = strrchr(text, separator);
    return takt_glob_matches(pattern, text, strlen(text)) ||
           (last && takt_glob_matches(pattern, last + 1, strlen(last + 1)));
}

static void apply(const rule *given, const char *path, takt_look *look) {
    const takt_look *from = &given->look;
    look->shape = from->shape ? from->shape : look->shape;
    look->is_suppressed = given->sets_suppressed ? from->is_suppressed : look->is_suppressed;
    look->rgb = from->has_colour ? from->rgb : look->rgb;
    look->has_colour |= from->has_colour;
    look->has_place |= from->has_place;
    if (from->has_place)
        memcpy(look->place, from->place, sizeof look->place);
    if (!from->group)
        return;
    look->group = from->group;
    look->topography = from->topography;
    look->rank = 0;
    while (look->rank < json_array_size(given->order) &&
           !fits(json_string_value(json_array_get(given->order, look->rank)), path, '/'))
        look->rank++;
}

takt_look takt_display_look(const takt_display *display, const char *path, const char *class_name) {
    const rule *rules = (const rule *)display->rules.data;
    takt_look look = {0};
    for (size_t i = 0; i < display->rules.size / sizeof *rules; i++)
        if (!rules[i].is_of_behaviour &&
            (fits(rules[i].match, path, '/') || fits(rules[i].match, class_name, '.')))
            apply(&rules[i], path, &look);
    return look;
}

bool takt_display_behaviour(const takt_display *display, const char *behaviour, uint32_t *rgb) {
    const rule *rules = (const rule *)display->rules.data;
    for (size_t i = display->rules.size / sizeof *rules; i-- > 0;) {
        if (rules[i].is_of_behaviour && fits(rules[i].match, behaviour, '.')) {
            *rgb = rules[i].look.rgb;
            return true;
        }
    }
    return false;
}

const char *takt_display_shape(size_t index) {
    return SHAPES[index % PLAIN_SHAPES];
}
