/* The part that lets state be read, and adds an actor's to each turn that changed it. */
#include "agent/hooks/akka/hooks.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"
#include "agent/observe/state/actor_state.h"
#include "agent/observe/state/closures.h"
#include "agent/observe/state/details.h"
#include "agent/observe/state/shown_shapes.h"

/* Returns the hash of the state, given that of the last. */
static jlong JNICALL turn_ending(JNIEnv *jni, jclass bridge, jobject cell, jlong last_hash) {
    (void)jni, (void)bridge;
    takt_thread *thread = takt_details_are_wanted(TAKT_DETAIL_STATE) ? takt_details_thread() : NULL;
    if (!thread)
        return last_hash;
    takt_buffer text = {0};
    bool is_running = takt_actor_state_render(thread, &text, cell, true);
    jlong hash = (jlong)takt_hash_pair(takt_hash_text((const char *)text.data, text.size),
                                       takt_details_epoch());
    if (is_running && hash != last_hash && !text.failed)
        takt_details_add(TAKT_DETAIL_STATE, takt_buffer_text(&text));
    takt_buffer_free(&text);
    return hash;
}

static const takt_native natives[] = {
    TAKT_NATIVE(TaktState, turnEnding, turn_ending),
};

static bool load(takt_setup *setup) {
    const takt_options *options = takt_setup_options(setup);
    if (!options->state && !options->listen)
        return false;
    if (takt_the_control->has_schedule)
        takt_actor_hooks_add(setup, TAKT_ACTOR_STATES);
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
    /* Without this, lambdas only lack their names. */
    TAKT_JVMTI(AddCapabilities, &(jvmtiCapabilities){.can_get_constant_pool = 1});
    return true;
}

static takt_error run_begin(takt_run *run, takt_thread *main_thread) {
    (void)main_thread;
    takt_shapes_mask(takt_run_options(run)->mask);
    takt_shown_shapes_store(run);
    return TAKT_OK;
}

const takt_part takt_state_part = {.name = "state",
                                   .depth = TAKT_DEPTH_INSIDE_EFFECT,
                                   .load = load,
                                   .run_begin = run_begin,
                                   .class_rewritten = takt_closures_note};
