#include "analysis/common/race_note.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/common/output.h"

#define BEFORE_FRAME "\n  "

/* `header` is "the write by WHO in turn N:", and the frames below it are indented. Returns what
 * follows them. */
static const char *read_access(const char *header, takt_racing_access *access) {
    const char *frames = header + strcspn(header, "\n"), *turn = frames, *end = frames;
    while (turn > header && turn[-1] != ' ')
        turn--;
    while (strncmp(end, BEFORE_FRAME, strlen(BEFORE_FRAME)) == 0)
        end += 1 + strcspn(end + 1, "\n");
    *access = (takt_racing_access){strncmp(header, "the write", strlen("the write")) == 0,
                                   strtoull(turn, NULL, 10),
                                   {(const uint8_t *)frames, (size_t)(end - frames)}};
    return end + (*end != 0);
}

bool takt_data_race_of(const takt_note *note, takt_data_race *race) {
    const char *name = strstr(note->detail, TAKT_RACE_BEFORE_FIELD);
    if (note->type != TAKT_NOTE_FAILURE || strcmp(note->kind, TAKT_NOTE_OF_RACE) != 0 || !name)
        return false;
    name += strlen(TAKT_RACE_BEFORE_FIELD);
    race->field = (takt_bytes){(const uint8_t *)name, strcspn(name, ":")};
    read_access(read_access(note->stack, &race->accesses[0]), &race->accesses[1]);
    return true;
}

takt_bytes takt_racing_frame_take(takt_bytes *frames) {
    if (!frames->size)
        return *frames;
    takt_bytes frame = {frames->data + strlen(BEFORE_FRAME), 0};
    frame.size = strcspn((const char *)frame.data, "\n");
    *frames =
        (takt_bytes){frame.data + frame.size, frames->size - strlen(BEFORE_FRAME) - frame.size};
    return frame;
}

static void write_access(takt_racing_access access, const char *before, takt_buffer *text) {
    takt_buffer lines = {0};
    while (access.frames.size) {
        takt_bytes frame = takt_racing_frame_take(&access.frames);
        takt_buffer_printf(&lines, "%.*s\n", (int)frame.size, (const char *)frame.data);
    }
    takt_buffer_printf(text, "%s{\"turn\": %" PRIu64 ", \"write\": %s, \"stack\": ", before,
                       access.turn, takt_json_truth(access.is_write));
    takt_json_lines(text, takt_buffer_text(&lines));
    takt_buffer_append_text(text, "}");
    takt_buffer_free(&lines);
}

void takt_data_races_json(const takt_note *notes, size_t count, takt_buffer *text) {
    takt_buffer_append_text(text, ",\n \"races\": [");
    const char *before = "\n  {";
    for (size_t at = 0; at < count; at++) {
        takt_data_race race;
        if (!takt_data_race_of(&notes[at], &race))
            continue;
        takt_buffer field = {0};
        takt_buffer_append(&field, race.field.data, race.field.size);
        takt_json_member(text, before, "field", takt_buffer_text(&field));
        takt_buffer_free(&field);
        write_access(race.accesses[0], ", \"accesses\": [", text);
        write_access(race.accesses[1], ", ", text);
        takt_buffer_append_text(text, "]}");
        before = ",\n  {";
    }
    takt_buffer_append_text(text, "]");
}
