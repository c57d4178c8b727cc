#include "agent/serial/divergence.h"

#include <inttypes.h>

#include "agent/jvm/names.h"
#include "agent/order/printing.h"

typedef struct narration {
    takt_buffer *text;
    const takt_trace_reader *reader;
} narration;

static void say(narration *story, const char *words) {
    takt_buffer_append_text(story->text, words);
}

static void say_owner(narration *story, takt_id id) {
    takt_arena arena = {0};
    takt_owner_description owner;
    if (!takt_trace_reader_find_owner(story->reader, id, &arena, &owner))
        say(story, id ? "a task or timer" : "the actor system");
    else if (owner.kind == TAKT_OWNER_THREAD)
        takt_buffer_printf(story->text, "thread \"%s\"", owner.path);
    else
        say(story, owner.path);
    takt_arena_free(&arena);
}

static void say_step(narration *story, const takt_step *step) {
    say_owner(story, step->owner);
    if (step->kind == TAKT_STEP_MESSAGE || step->kind == TAKT_STEP_SYSTEM_MESSAGE) {
        takt_buffer_printf(story->text, " handles %s from ", takt_name_text(step->name));
        say_owner(story, step->sender);
    } else if (step->kind == TAKT_STEP_DEAD_LETTER) {
        say(story, " publishes a dead letter from ");
        say_owner(story, step->sender);
    } else if (step->kind == TAKT_STEP_MOVE) {
        say(story, " has a message on its way");
    } else if (step->kind == TAKT_STEP_EMPTY) {
        say(story, " finds nothing to handle");
    } else {
        say(story, step->kind == TAKT_STEP_RESUME ? " goes on with its turn" : " runs");
    }
}

static void say_effect(narration *story, bool has_effect, const takt_effect *effect) {
    static const char *const phrases[] = {
        [TAKT_EFFECT_SEND] = " to ",
        [TAKT_EFFECT_SYSTEM_SEND] = " to ",
        [TAKT_EFFECT_REPLY] = " in reply to an ask",
        [TAKT_EFFECT_DEAD_LETTER] = " to dead letters",
        [TAKT_EFFECT_TASK] = "it starts a task",
        [TAKT_EFFECT_TIMER] = "it sets a timer",
        [TAKT_EFFECT_THREAD] = "it starts a thread",
        [TAKT_EFFECT_ACTOR] = "it creates an actor",
    };
    if (!has_effect) {
        say(story, "it sends and starts nothing more");
        return;
    }
    if (effect->name)
        takt_buffer_printf(story->text, "it sends %s", takt_name_text(effect->name));
    say(story, phrases[effect->kind]);
    if (effect->kind == TAKT_EFFECT_SEND || effect->kind == TAKT_EFFECT_SYSTEM_SEND)
        say_owner(story, effect->target);
}

static const char *ending_phrase(takt_ending ending) {
    static const char *const phrases[] = {
        [TAKT_ENDING_DONE] = "it finishes",
        [TAKT_ENDING_BLOCKED] = "it waits",
        [TAKT_ENDING_PAUSED] = "it lets others run",
        [TAKT_ENDING_YIELDED] = "it lets others run",
        [TAKT_ENDING_NESTED] = "it runs an actor on its own thread",
        [TAKT_ENDING_STALLED] = "it lets others run",
        [TAKT_ENDING_CUT] = "the JVM exits",
    };
    return phrases[ending];
}

static void say_expected(narration *story, const takt_divergence *divergence) {
    if (divergence->kind == TAKT_DIVERGED_EFFECT)
        say_effect(story, divergence->has_expected_effect, &divergence->expected_effect);
    else if (divergence->kind == TAKT_DIVERGED_INPUT)
        takt_buffer_printf(story->text,
                           "it reads a clock or another input, or prints a line, %" PRIu32 " times",
                           divergence->expected.input_count);
    else if (divergence->kind == TAKT_DIVERGED_OUTPUT)
        say(story, "it prints what it printed in the recording");
    else if (divergence->kind == TAKT_DIVERGED_ENDING)
        say(story, ending_phrase(divergence->expected.ending));
    else
        say_step(story, &divergence->expected);
}

static void say_actual(narration *story, const takt_divergence *divergence) {
    const takt_step *expected = &divergence->expected;
    const takt_step *actual = &divergence->actual;
    switch (divergence->kind) {
    case TAKT_DIVERGED_UNAVAILABLE:
        say(story, expected->kind == TAKT_STEP_MOVE ? "it has none" : "it is not ready to run");
        break;
    case TAKT_DIVERGED_START:
        say_step(story, actual);
        if (actual->name == expected->name && actual->sender == expected->sender &&
            actual->ordinal != expected->ordinal)
            say(story, ", but another one");
        break;
    case TAKT_DIVERGED_EFFECT:
        say_effect(story, divergence->has_actual_effect, &divergence->actual_effect);
        break;
    case TAKT_DIVERGED_INPUT:
        say(story, actual->input_count < expected->input_count ? "it does so less often"
                                                               : "it does so more often");
        break;
    case TAKT_DIVERGED_OUTPUT:
        say(story, "it prints something else: ");
        takt_printing_append_line(story->text);
        break;
    case TAKT_DIVERGED_ENDING:
        say(story, ending_phrase(actual->ending));
        break;
    case TAKT_DIVERGED_EXIT:
        say(story, ending_phrase(TAKT_ENDING_CUT));
        break;
    }
}

bool takt_divergence_is_within_turn(const takt_divergence *divergence) {
    return divergence->kind >= TAKT_DIVERGED_EFFECT && divergence->kind <= TAKT_DIVERGED_ENDING;
}

void takt_divergence_append(takt_buffer *text, const takt_divergence *divergence,
                            const takt_trace_reader *reader) {
    narration story = {.text = text, .reader = reader};
    takt_buffer_printf(text, "the replay diverged at turn %" PRIu64, divergence->turn);
    if (takt_divergence_is_within_turn(divergence)) {
        say(&story, ", where ");
        say_step(&story, &divergence->actual);
    }
    say(&story, "\n  expected: ");
    say_expected(&story, divergence);
    say(&story, "\n  happened: ");
    say_actual(&story, divergence);
}
