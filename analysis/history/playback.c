#include "analysis/history/playback.h"

enum {
    KEYFRAME_STRIDE = 32768,
    KEYFRAMES_SIZE = 32 << 20,
    MOST_THINNINGS = 32,
};

static size_t keyframe_count(const takt_playback *playback) {
    return playback->keyframes.size / sizeof(takt_scene);
}

static takt_scene *keyframe_at(const takt_playback *playback, size_t index) {
    return (takt_scene *)playback->keyframes.data + index;
}

static uint64_t stride_of(const takt_playback *playback) {
    return (uint64_t)KEYFRAME_STRIDE << playback->thinnings;
}

/* Keeps those that have played from `least` to `most` turns, and lie on the stride. */
static void keep_keyframes(takt_playback *playback, uint64_t least, uint64_t most) {
    size_t kept = 0;
    for (size_t i = 0; i < keyframe_count(playback); i++) {
        takt_scene *frame = keyframe_at(playback, i);
        if (frame->turns >= least && frame->turns <= most &&
            frame->turns % stride_of(playback) == 0) {
            *keyframe_at(playback, kept++) = *frame;
            continue;
        }
        playback->keyframes_size -= takt_scene_size(frame);
        takt_scene_free(frame);
    }
    playback->keyframes.size = kept * sizeof(takt_scene);
}

void takt_playback_free(takt_playback *playback) {
    keep_keyframes(playback, 1, 0);
    takt_buffer_free(&playback->keyframes);
    takt_scene_free(&playback->scene);
    takt_scene_free(&playback->start);
    takt_history_reader_free(&playback->reader);
}

void takt_playback_forget(takt_playback *playback, uint64_t turn) {
    keep_keyframes(playback, 0, turn - 1);
    playback->is_current &= playback->scene.turns + 1 < turn;
}

static takt_error add_keyframe(takt_playback *playback) {
    size_t count = keyframe_count(playback);
    size_t size = takt_scene_size(&playback->scene);
    if (size > KEYFRAMES_SIZE / 2 ||
        (count && keyframe_at(playback, count - 1)->turns >= playback->scene.turns))
        return TAKT_OK;
    takt_scene *frame = takt_array_at(&playback->keyframes, count, sizeof *frame);
    takt_error error = frame ? takt_scene_copy(frame, &playback->scene) : takt_error_no_memory();
    if (error)
        return error;
    playback->keyframes_size += takt_scene_size(frame);
    while (playback->keyframes_size > KEYFRAMES_SIZE && playback->thinnings < MOST_THINNINGS) {
        playback->thinnings++;
        keep_keyframes(playback, 0, UINT64_MAX);
    }
    return TAKT_OK;
}

/* Plays the steps that are no turns, and peeks at the turn after them. */
static takt_error approach_turn(takt_playback *playback, const takt_step **step) {
    takt_error error = TAKT_OK;
    takt_played played;
    while (!error && !(error = takt_history_peek(&playback->reader, step)) && *step &&
           !takt_step_is_turn((*step)->kind)) {
        error = takt_scene_play(&playback->scene, playback->reader.history, *step, &played);
        takt_history_pass(&playback->reader);
    }
    if (!error && playback->prepare)
        error = playback->prepare(playback->context, &playback->scene);
    return error;
}

takt_error takt_playback_play(takt_playback *playback, const takt_step **step,
                              takt_played *played) {
    takt_history *history = playback->reader.history;
    takt_error error = takt_history_check_interruption(history);
    if (!error)
        error = approach_turn(playback, step);
    if (!error && *step) {
        error = takt_scene_play(&playback->scene, history, *step, played);
        takt_history_pass(&playback->reader);
        if (!error && (playback->scene.turns & (stride_of(playback) - 1)) == 0)
            error = add_keyframe(playback);
    }
    playback->is_current &= !error;
    return error;
}

/* Leaves the reader just after the turn before `turn`, unless it was beyond that already. */
static takt_error play_up_to(takt_playback *playback, uint64_t turn) {
    const takt_scene *nearest = &playback->start;
    for (size_t i = 0; i < keyframe_count(playback) && keyframe_at(playback, i)->turns < turn; i++)
        nearest = keyframe_at(playback, i);
    takt_scene *scene = &playback->scene;
    takt_error error = takt_history_meet_all(playback->reader.history);
    if (error)
        return error;
    if (!playback->is_current || scene->turns >= turn || scene->turns < nearest->turns ||
        !takt_history_reader_is_at(&playback->reader, scene->turns + 1)) {
        if (!(error = takt_scene_copy(scene, nearest)))
            error = takt_history_seek(&playback->reader, scene->turns + 1);
        playback->is_current = !error;
    }
    const takt_step *step = NULL;
    takt_played played;
    while (!error && scene->turns + 1 < turn &&
           !(error = takt_playback_play(playback, &step, &played)) && step)
        continue;
    return error;
}

takt_error takt_playback_go(takt_playback *playback, uint64_t turn) {
    const takt_step *step = NULL;
    takt_error error = play_up_to(playback, turn);
    if (!error)
        error = approach_turn(playback, &step);
    playback->is_current &= !error;
    return error;
}

takt_error takt_playback_start_at(takt_playback *playback, uint64_t turn) {
    playback->is_current &= playback->scene.turns + 1 < turn;
    takt_error error = play_up_to(playback, turn);
    keep_keyframes(playback, turn, UINT64_MAX);
    return error ? error : takt_scene_copy(&playback->start, &playback->scene);
}

uint64_t takt_playback_turn_before_effect(const takt_playback *playback, takt_id owner,
                                          uint64_t ordinal) {
    uint32_t number = takt_numbering_find(&playback->reader.history->owners.ids, owner);
    uint64_t turns = playback->start.turns;
    for (size_t i = 0; number && i < keyframe_count(playback); i++)
        if (takt_scene_find(keyframe_at(playback, i), number)->effects < ordinal)
            turns = keyframe_at(playback, i)->turns;
    return turns + 1;
}
