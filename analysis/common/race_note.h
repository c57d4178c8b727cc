/* Takes apart the note on a data race. Memory: the parts point into the note. */
#ifndef TAKT_ANALYSIS_COMMON_RACE_NOTE_H
#define TAKT_ANALYSIS_COMMON_RACE_NOTE_H

#include "base/buffer.h"
#include "ipc/trace.h"

typedef struct takt_racing_access {
    bool is_write;
    uint64_t turn;
    takt_bytes frames; /* each is a line end, two spaces and the frame */
} takt_racing_access;

typedef struct takt_data_race {
    takt_bytes field;
    takt_racing_access accesses[2];
} takt_data_race;

/* False for any other note. */
bool takt_data_race_of(const takt_note *note, takt_data_race *race);

/* Takes the innermost frame off `frames`. Empty once there is none. */
takt_bytes takt_racing_frame_take(takt_bytes *frames);

/* The member `races`, with those of the notes that are races. */
void takt_data_races_json(const takt_note *notes, size_t count, takt_buffer *text);

#endif
