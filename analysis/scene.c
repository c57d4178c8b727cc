#include "analysis/scene.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/details.h"

enum {
    FEWEST_SLOTS = 64
};

void takt_scene_free(takt_scene *scene) {
    takt_buffer_free(&scene->figures);
    free(scene->errands);
    *scene = (takt_scene){0};
}

size_t takt_scene_size(const takt_scene *scene) {
    return scene->figures.size + scene->errand_slots * sizeof(takt_errand);
}

takt_figure *takt_scene_figure(takt_scene *scene, uint32_t number) {
    return takt_array_at(&scene->figures, number, sizeof(takt_figure));
}

const takt_figure *takt_scene_find(const takt_scene *scene, uint32_t number) {
    static const takt_figure UNMET;
    return number < scene->figures.size / sizeof(takt_figure)
               ? (const takt_figure *)scene->figures.data + number
               : &UNMET;
}

bool takt_scene_awaits(const takt_scene *scene, const takt_errand *errand) {
    return errand->sender && errand->ordinal &&
           !takt_scene_find(scene, errand->receiver)->has_stopped;
}

static size_t home_of(const takt_scene *scene, takt_id sender, uint64_t ordinal) {
    return (size_t)((sender + ordinal) * 0x9e3779b97f4a7c15U >> 32) & (scene->errand_slots - 1);
}

static takt_errand *slot_of(const takt_scene *scene, takt_id sender, uint64_t ordinal) {
    size_t at = home_of(scene, sender, ordinal);
    while (scene->errands[at].sender &&
           (scene->errands[at].sender != sender || scene->errands[at].ordinal != ordinal))
        at = (at + 1) & (scene->errand_slots - 1);
    return &scene->errands[at];
}

static takt_errand *find_errand(const takt_scene *scene, takt_id sender, uint64_t ordinal) {
    takt_errand *slot = scene->errand_count ? slot_of(scene, sender, ordinal) : NULL;
    return slot && slot->sender ? slot : NULL;
}

static bool is_worth_keeping(const takt_scene *scene, const takt_errand *errand) {
    return errand->sender && (!errand->ordinal || takt_scene_awaits(scene, errand));
}

/* Gives `to` a table that fits the errands of `from`, which may be the same scene. */
static bool rehash(takt_scene *to, const takt_scene *from) {
    takt_scene table = {.errand_slots = FEWEST_SLOTS};
    for (size_t i = 0; i < from->errand_slots; i++)
        table.errand_count += is_worth_keeping(from, &from->errands[i]);
    while (table.errand_slots < 2 * table.errand_count)
        table.errand_slots *= 2;
    if (!(table.errands = calloc(table.errand_slots, sizeof(takt_errand))))
        return false;
    for (size_t i = 0; i < from->errand_slots; i++) {
        const takt_errand *errand = &from->errands[i];
        if (is_worth_keeping(from, errand))
            *slot_of(&table, errand->sender, errand->ordinal) = *errand;
    }
    free(to->errands);
    to->errands = table.errands;
    to->errand_count = table.errand_count;
    to->errand_slots = table.errand_slots;
    return true;
}

takt_error takt_scene_copy(takt_scene *to, const takt_scene *from) {
    to->turns = from->turns;
    to->is_rough = from->is_rough;
    to->figures.size = 0;
    takt_buffer_append(&to->figures, from->figures.data, from->figures.size);
    return !to->figures.failed && rehash(to, from) ? TAKT_OK : takt_error_no_memory();
}

static bool put_errand(takt_scene *scene, takt_errand errand) {
    if (scene->is_rough || !errand.sender)
        return true;
    if (4 * scene->errand_count >= 3 * scene->errand_slots && !rehash(scene, scene))
        return false;
    takt_errand *slot = slot_of(scene, errand.sender, errand.ordinal);
    scene->errand_count += !slot->sender;
    *slot = errand;
    return true;
}

/* Closes the gap, so that no search ends early. */
static takt_errand take_errand(takt_scene *scene, takt_id sender, uint64_t ordinal) {
    takt_errand *slot = find_errand(scene, sender, ordinal);
    if (!slot)
        return (takt_errand){0};
    takt_errand taken = *slot;
    size_t mask = scene->errand_slots - 1;
    size_t gap = (size_t)(slot - scene->errands);
    for (size_t at = (gap + 1) & mask; scene->errands[at].sender; at = (at + 1) & mask) {
        size_t home = home_of(scene, scene->errands[at].sender, scene->errands[at].ordinal);
        if (((at - home) & mask) >= ((at - gap) & mask)) {
            scene->errands[gap] = scene->errands[at];
            gap = at;
        }
    }
    scene->errands[gap].sender = 0;
    scene->errand_count--;
    return taken;
}

static takt_errand take_message(takt_scene *scene, uint32_t owner, const takt_step *step) {
    takt_errand message =
        step->ordinal ? take_errand(scene, step->sender, step->ordinal) : (takt_errand){0};
    uint32_t receiver = scene->is_rough ? owner : message.receiver;
    bool is_system = scene->is_rough ? step->kind == TAKT_STEP_SYSTEM_MESSAGE : message.is_system;
    if (!is_system && takt_scene_find(scene, receiver)->pending)
        takt_scene_figure(scene, receiver)->pending--;
    return message;
}

static bool play_effect(takt_scene *scene, const takt_history *history, uint32_t owner,
                        const takt_effect *effect, takt_errand errand) {
    /* A timer may be cancelled without a trace of it, so only a marked one is kept. */
    if (effect->kind == TAKT_EFFECT_TASK || (effect->kind == TAKT_EFFECT_TIMER && errand.mark))
        return put_errand(
            scene,
            (takt_errand){.sender = effect->target, .sent = errand.sent, .mark = errand.mark});
    errand.receiver = takt_numbering_find(&history->owners.ids, effect->target);
    if (!errand.receiver)
        return true;
    takt_figure *target = takt_scene_figure(scene, errand.receiver);
    if (!target)
        return false;
    if (effect->kind == TAKT_EFFECT_ACTOR || effect->kind == TAKT_EFFECT_THREAD) {
        target->created = errand.sent;
        target->creator = owner;
        target->mark = target->is_marked_itself ? target->mark : errand.mark;
        return true;
    }
    errand.message = takt_history_name(history, effect->name);
    errand.is_system = effect->kind == TAKT_EFFECT_SYSTEM_SEND;
    target->pending += !errand.is_system && !target->has_stopped;
    return put_errand(scene, errand);
}

static void play_figure(takt_figure *figure, uint64_t turn, const takt_step *step,
                        takt_played *played) {
    figure->effects = step->effects_before ? step->effects_before : figure->effects;
    played->first_ordinal = figure->effects + 1;
    figure->effects += step->effect_count;
    if (!takt_step_is_turn(step->kind))
        return;
    if (!figure->last_turn && !played->cause && step->sender)
        played->cause = figure->created;
    if (played->mark && !figure->is_marked_itself)
        figure->mark = played->mark;
    played->mark = figure->mark;
    figure->created = figure->created ? figure->created : turn;
    figure->last_turn = turn;
    figure->turns += step->kind != TAKT_STEP_RESUME;
    figure->cost += step->cost;
    figure->is_blocked = step->ending == TAKT_ENDING_BLOCKED;
    figure->has_stopped |=
        step->stops || (step->kind == TAKT_STEP_THREAD && step->ending == TAKT_ENDING_DONE);
    figure->pending = figure->has_stopped ? 0 : figure->pending;
}

static void play_detail(takt_history *history, takt_figure *figure, const takt_detail *detail) {
    if (detail->kind == TAKT_DETAIL_DISPLAY)
        takt_text_numbering_add(&history->displays, detail->text, strlen(detail->text));
    if (detail->kind != TAKT_DETAIL_STATE || !figure)
        return;
    const char *name = takt_state_behaviour(detail->text);
    figure->state_turn = figure->last_turn;
    figure->behaviour = takt_history_add_name(history, name, strcspn(name, "\n"));
}

static bool play_task(takt_scene *scene, const takt_step *step, takt_played *played) {
    takt_errand task = take_errand(scene, step->owner, 0);
    task.mark = task.mark ? task.mark : played->mark;
    played->cause = played->cause ? played->cause : task.sent;
    task.effect = step->effects_before ? step->effects_before : task.effect;
    played->first_ordinal = task.effect + 1;
    played->mark = task.mark;
    return step->ending == TAKT_ENDING_DONE ||
           put_errand(scene, (takt_errand){.sender = step->owner,
                                           .effect = task.effect + step->effect_count,
                                           .mark = task.mark});
}

takt_error takt_scene_play(takt_scene *scene, takt_history *history, const takt_step *step,
                           takt_played *played) {
    *played = (takt_played){0};
    bool is_turn = takt_step_is_turn(step->kind);
    if (!is_turn && step->kind != TAKT_STEP_DROP && !step->effect_count)
        return TAKT_OK;
    scene->turns += is_turn;
    uint32_t owner = takt_numbering_find(&history->owners.ids, step->owner);
    if (takt_step_takes_a_message(step->kind)) {
        takt_errand message = take_message(scene, owner, step);
        *played = (takt_played){
            .cause = message.sent, .effect = (uint32_t)message.effect, .mark = message.mark};
    }
    takt_figure *figure = owner ? takt_scene_figure(scene, owner) : NULL;
    if (figure)
        play_figure(figure, scene->turns, step, played);
    for (uint32_t i = 0; i < step->detail_count; i++)
        play_detail(history, figure, &step->details[i]);
    bool ok = owner ? figure != NULL : play_task(scene, step, played);
    for (uint32_t i = 0; ok && i < step->effect_count; i++) {
        takt_errand errand = {.sender = step->owner,
                              .ordinal = played->first_ordinal + i,
                              .sent = scene->turns,
                              .effect = i,
                              .mark = played->mark};
        ok = play_effect(scene, history, owner, &step->effects[i], errand);
    }
    return ok ? TAKT_OK : takt_error_no_memory();
}
