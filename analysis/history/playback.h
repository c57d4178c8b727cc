/* Gives the scene before any turn of a history. It keeps copies of some scenes that it has passed,
 * within a fixed amount of memory, and plays on from the nearest.
 *
 * Threads: no lock. Memory: set `reader.history` and zero the rest. */
#ifndef TAKT_ANALYSIS_HISTORY_PLAYBACK_H
#define TAKT_ANALYSIS_HISTORY_PLAYBACK_H

#include "analysis/history/scene.h"

typedef struct takt_playback {
    takt_scene scene;
    takt_scene start; /* before the history's first turn */
    /* Optional. Called before each turn, maybe twice, to put marks on the scene. */
    takt_error (*prepare)(void *context, takt_scene *scene);
    void *context;

    takt_history_reader reader;
    bool is_current;       /* whether `scene` is that of the reader's place */
    takt_buffer keyframes; /* of takt_scene, by turn */
    size_t keyframes_size;
    unsigned thinnings;
} takt_playback;

void takt_playback_free(takt_playback *playback);

/* Makes `scene` the one before `turn`, which is at most one past the history's last. */
takt_error takt_playback_go(takt_playback *playback, uint64_t turn);

/* After _go: plays the next turn. `*step` is NULL if there is none. */
takt_error takt_playback_play(takt_playback *playback, const takt_step **step, takt_played *played);

/* What happens from `turn` on has changed, or is to be marked in another way. */
void takt_playback_forget(takt_playback *playback, uint64_t turn);

/* Call it before the history sheds the turns before `turn`. */
takt_error takt_playback_start_at(takt_playback *playback, uint64_t turn);

/* A turn by which an owner had not yet had its effect number `ordinal`, as late as is known. */
uint64_t takt_playback_turn_before_effect(const takt_playback *playback, takt_id owner,
                                          uint64_t ordinal);

#endif
