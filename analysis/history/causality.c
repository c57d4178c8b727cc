#include "analysis/history/causality.h"

enum {
    FIRST_WINDOW = 4096
};

static bool goes_on(const takt_step *step) {
    return step->kind == TAKT_STEP_RESUME || (step->kind == TAKT_STEP_THREAD && !step->sender);
}

static takt_error find_earlier_part(takt_playback *playback, uint64_t turn, takt_id owner,
                                    uint64_t *cause) {
    takt_history *history = playback->reader.history;
    uint32_t number = takt_numbering_find(&history->owners.ids, owner);
    takt_error error = TAKT_OK;
    if (number && !(error = takt_playback_go(playback, turn)))
        *cause = takt_scene_find(&playback->scene, number)->last_turn;
    takt_history_reader reader = {.history = history};
    uint64_t first = takt_history_first_turn(history);
    for (uint64_t window = FIRST_WINDOW; !number && !error && !*cause && turn > first;
         window *= 2) {
        uint64_t end = turn;
        turn = end - first > window ? end - window : first;
        const takt_step *step = NULL;
        for (uint64_t at = turn; at < end && !(error = takt_history_read(&reader, at, &step)); at++)
            *cause = step && step->owner == owner ? at : *cause;
    }
    takt_history_reader_free(&reader);
    return error;
}

static takt_error find_effect(takt_playback *playback, uint64_t before, const takt_step *caused,
                              uint64_t *cause) {
    takt_error error = takt_playback_go(
        playback, takt_playback_turn_before_effect(playback, caused->sender, caused->ordinal));
    const takt_step *step = NULL;
    takt_played played;
    while (!error && !*cause && playback->scene.turns + 1 < before &&
           !(error = takt_playback_play(playback, &step, &played)) && step) {
        if (step->owner == caused->sender &&
            caused->ordinal - played.first_ordinal < step->effect_count)
            *cause = playback->scene.turns;
    }
    return error;
}

takt_error takt_find_cause(takt_playback *playback, uint64_t turn, takt_step step,
                           uint64_t *cause) {
    *cause = 0;
    takt_error error = takt_history_meet_all(playback->reader.history);
    if (error)
        return error;
    if (goes_on(&step))
        return find_earlier_part(playback, turn, step.owner, cause);
    if (!step.sender || playback->start.is_rough)
        return TAKT_OK;
    const takt_step *again = NULL;
    takt_played played = {0};
    if (!(error = takt_playback_go(playback, turn)))
        error = takt_playback_play(playback, &again, &played);
    *cause = played.cause;
    return error || *cause ? error : find_effect(playback, turn, &step, cause);
}

/* An effect; or with ordinal 0, the rest of an owner's interrupted turn. */
typedef struct awaited {
    takt_effect_id id;
    uint32_t source; /* a place in `found`, from 1 */
} awaited;

typedef struct search {
    takt_buffer found; /* of takt_consequence, by turn */
    takt_effect_map awaited;
} search;

static bool await(search *state, takt_id owner, uint64_t ordinal, uint32_t source) {
    awaited *added =
        takt_effect_map_add(&state->awaited, (takt_effect_id){owner, ordinal}, sizeof *added);
    if (added)
        added->source = source;
    return added != NULL;
}

static uint32_t source_of(search *state, const takt_step *step) {
    const awaited *cause = takt_effect_map_find(
        &state->awaited,
        goes_on(step) ? (takt_effect_id){.sender = step->owner} : takt_step_cause(step));
    return cause ? cause->source : 0;
}

static takt_error add_found(search *state, takt_consequence found, const takt_step *step,
                            const takt_played *played) {
    takt_buffer_append(&state->found, &found, sizeof found);
    uint32_t place = (uint32_t)(state->found.size / sizeof found);
    /* What a thread does after a wait is owed to whatever woke it. */
    bool is_over = step->ending == TAKT_ENDING_DONE ||
                   (step->kind == TAKT_STEP_THREAD && step->ending == TAKT_ENDING_BLOCKED);
    bool ok = !state->found.failed && await(state, step->owner, 0, is_over ? 0 : place);
    for (uint32_t i = 0; ok && i < step->effect_count; i++)
        ok = await(state, step->owner, played->first_ordinal + i, place);
    return ok ? TAKT_OK : takt_error_no_memory();
}

/* A consequence is later than its cause, so one pass back sums the sizes of the trees, and one pass
 * forward gives each its place. */
static takt_error order_as_tree(const takt_buffer *by_turn, takt_buffer *out) {
    const takt_consequence *found = (const takt_consequence *)by_turn->data;
    size_t count = by_turn->size / sizeof *found;
    takt_arena arena = {0};
    size_t *sizes = takt_arena_alloc(&arena, count, sizeof *sizes);
    size_t *next_free = takt_arena_alloc(&arena, count, sizeof *next_free);
    takt_consequence *ordered = takt_buffer_extend(out, by_turn->size);
    bool ok = sizes && next_free && ordered;
    for (size_t i = count; ok && i-- > 1;)
        sizes[found[i].cause - 1] += ++sizes[i];
    for (size_t i = 0; ok && i < count; i++) {
        size_t place = i ? next_free[found[i].cause - 1] : 0;
        if (i)
            next_free[found[i].cause - 1] += sizes[i];
        next_free[i] = place + 1;
        ordered[place] = found[i];
        ordered[place].cause = i ? found[found[i].cause - 1].turn : 0;
    }
    takt_arena_free(&arena);
    return ok ? TAKT_OK : takt_error_no_memory();
}

takt_error takt_find_consequences(takt_playback *playback, uint64_t turn, size_t most,
                                  takt_buffer *out, bool *has_more) {
    search state = {0};
    const takt_step *step = NULL;
    takt_played played;
    *has_more = false;
    takt_error error = takt_playback_go(playback, turn);
    while (!error && !*has_more && !(error = takt_playback_play(playback, &step, &played)) &&
           step) {
        const takt_consequence *found = (const takt_consequence *)state.found.data;
        uint32_t source = playback->start.is_rough ? 0 : source_of(&state, step);
        if (found && !source)
            continue;
        /* Until they are ordered, `cause` is a place in `found`. */
        takt_consequence next = {playback->scene.turns, source,
                                 found ? found[source - 1].depth + 1 : 0};
        if (!(*has_more = found && state.found.size / sizeof next >= most))
            error = add_found(&state, next, step, &played);
    }
    if (!error && state.found.size)
        error = order_as_tree(&state.found, out);
    takt_buffer_free(&state.found);
    takt_effect_map_free(&state.awaited);
    return error;
}
