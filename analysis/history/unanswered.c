#include "analysis/history/unanswered.h"

#include <stdlib.h>
#include <string.h>

typedef struct question {
    uint64_t turn; /* 0 once it is answered */
    const char *message;
} question;

typedef struct survey {
    const takt_history *history;
    takt_numbering pairs; /* of owners' numbers: the sender's, then the receiver's */
    takt_buffer questions;
    takt_numbering answered_classes;
} survey;

static uint64_t pair_of(const survey *state, takt_id sender, takt_id receiver) {
    const takt_numbering *ids = &state->history->owners.ids;
    return (uint64_t)takt_numbering_find(ids, sender) << 32 | takt_numbering_find(ids, receiver);
}

static bool note_turn(survey *state, uint64_t turn, const takt_step *step) {
    if (step->kind == TAKT_STEP_MESSAGE && step->sender != step->owner) {
        uint32_t number =
            takt_numbering_add(&state->pairs, pair_of(state, step->sender, step->owner));
        question *asked = number ? takt_array_at(&state->questions, number, sizeof *asked) : NULL;
        if (!asked)
            return false;
        *asked = (question){turn, takt_history_name(state->history, step->name)};
    }
    for (uint32_t i = 0; i < step->effect_count; i++) {
        const takt_effect *effect = &step->effects[i];
        if (effect->kind != TAKT_EFFECT_SEND && effect->kind != TAKT_EFFECT_REPLY)
            continue;
        takt_id asker = effect->kind == TAKT_EFFECT_REPLY ? step->sender : effect->target;
        uint32_t number = takt_numbering_find(&state->pairs, pair_of(state, asker, step->owner));
        question *asked = number ? (question *)state->questions.data + number : NULL;
        if (asked && asked->turn == turn &&
            !takt_numbering_add(&state->answered_classes, (uintptr_t)asked->message))
            return false;
        if (asked)
            asked->turn = 0;
    }
    return true;
}

static int by_suspicion(const void *a, const void *b) {
    const takt_unanswered *left = a;
    const takt_unanswered *right = b;
    int order = (right->sender_is_blocked - left->sender_is_blocked) * 2 +
                (right->is_usually_answered - left->is_usually_answered);
    return order ? order : takt_descending(left->turn, right->turn);
}

static bool is_library_actor(const takt_history *history, uint32_t number) {
    const char *path =
        number ? takt_history_path(history, history->owners.ids.keys[number - 1]) : "";
    return strncmp(path, "/system", strlen("/system")) == 0 && !strstr(path, "/test");
}

static void collect(const survey *state, const takt_scene *scene, takt_buffer *out) {
    for (uint32_t number = 1; number <= state->pairs.count; number++) {
        const question *asked = (const question *)state->questions.data + number;
        uint64_t pair = state->pairs.keys[number - 1];
        const takt_figure *sender = takt_scene_find(scene, (uint32_t)(pair >> 32));
        if (!asked->turn || !sender->created || sender->has_stopped ||
            is_library_actor(state->history, (uint32_t)(pair >> 32)) ||
            is_library_actor(state->history, (uint32_t)pair))
            continue;
        takt_unanswered found = {
            asked->turn, sender->is_blocked && sender->last_turn < asked->turn,
            takt_numbering_find(&state->answered_classes, (uintptr_t)asked->message) != 0};
        takt_buffer_append(out, &found, sizeof found);
    }
    if (out->size)
        qsort(out->data, out->size / sizeof(takt_unanswered), sizeof(takt_unanswered),
              by_suspicion);
}

takt_error takt_find_unanswered(takt_playback *playback, uint64_t turn, takt_buffer *out) {
    survey state = {.history = playback->reader.history};
    uint64_t first = takt_history_first_turn(state.history);
    takt_error error = takt_playback_go(
        playback, turn - first > TAKT_UNANSWERED_REACH ? turn - TAKT_UNANSWERED_REACH : first);
    const takt_step *step = NULL;
    takt_played played;
    while (!error && playback->scene.turns + 1 < turn &&
           !(error = takt_playback_play(playback, &step, &played)) && step)
        if (!note_turn(&state, playback->scene.turns, step))
            error = takt_error_no_memory();
    if (!error)
        collect(&state, &playback->scene, out);
    takt_numbering_free(&state.pairs);
    takt_numbering_free(&state.answered_classes);
    takt_buffer_free(&state.questions);
    return error || !out->failed ? error : takt_error_no_memory();
}
