/* How the user wants actors shown: the member "display" of a config file, and the hints that a
 * program gives through takt.api.Display. docs/viewer.md defines them.
 *
 * Threads: one. Memory: a zeroed display is empty and ready, and owns the text that it returns. */
#ifndef TAKT_DEBUGGER_WEB_DISPLAY_H
#define TAKT_DEBUGGER_WEB_DISPLAY_H

#include <jansson.h>

#include "base/buffer.h"

typedef struct takt_display {
    takt_buffer rules; /* later ones win */
    size_t hint_count; /* how many of them are the program's; those come first */
    uint32_t groups;
    json_t *sources; /* keeps the rules' text */
    json_t *models;  /* glTF files in base 64, by their names; or NULL */
} takt_display;

typedef struct takt_look {
    const char *shape; /* built in, or a key of `models`; NULL if none is set */
    bool has_colour, has_place, is_suppressed;
    uint32_t rgb;
    double place[3];
    uint32_t group;         /* its topography's number, or 0 */
    const char *topography; /* "ring", "grid" or "line" */
    size_t rank;
} takt_look;

takt_error takt_display_read_config(takt_display *display, const char *path);
/* A hint may come from a trace, so it can name no file. */
takt_error takt_display_hint(takt_display *display, const char *json);
void takt_display_free(takt_display *display);

takt_look takt_display_look(const takt_display *display, const char *path, const char *class_name);
bool takt_display_behaviour(const takt_display *display, const char *behaviour, uint32_t *rgb);

/* The built-in shape number `index`, going round and round. */
const char *takt_display_shape(size_t index);

#endif
