/* The part behind `listen=`: opens the channel, and sends it what the trace is told. */
#include <string.h>
#include <unistd.h>

#include "agent/jvm/jvm.h"
#include "agent/jvm/names.h"
#include "agent/observe/live/commands.h"
#include "agent/observe/live/roster.h"
#include "agent/observe/live/socket.h"
#include "agent/observe/live/steering.h"
#include "agent/observe/state/details.h"
#include "agent/observe/state/shown_shapes.h"
#include "ipc/count_rows.h"
#include "ipc/live_frame.h"
#include "ipc/table_rows.h"

static struct {
    takt_channel *channel;
    takt_buffer path;
    bool numbers_turns;
    uint64_t turns;
} live;

/* A serial run's steps come one at a time, and in their order. */
static void tell_steps(void *context, const takt_step *steps, size_t count) {
    (void)context;
    for (const takt_step *step = steps; step < steps + count; step++) {
        takt_channel_send_step(live.channel, step,
                               live.numbers_turns && takt_step_is_turn(step->kind) ? ++live.turns
                                                                                   : 0);
        if (step->kind == TAKT_STEP_THREAD && step->ending == TAKT_ENDING_DONE)
            takt_roster_remove_thread(step->owner);
    }
}

static void tell_owner(void *context, const takt_owner_description *owner) {
    (void)context;
    if (owner->kind == TAKT_OWNER_THREAD)
        takt_roster_add_thread(owner);
    if (!takt_channel_has_clients(live.channel))
        return;
    takt_arena arena = {0};
    Takt__Pb__Owner row = takt_owner_row(owner, &arena);
    Takt__Live__Event event = TAKT__LIVE__EVENT__INIT;
    event.what_case = TAKT__LIVE__EVENT__WHAT_OWNER;
    event.owner = &row;
    takt_channel_send(live.channel, 0, &event);
    takt_arena_free(&arena);
}

static void tell_note(void *context, const takt_note *note) {
    (void)context;
    takt_arena arena = {0};
    Takt__Pb__Note row = takt_note_row(note, &arena);
    Takt__Live__Event event = TAKT__LIVE__EVENT__INIT;
    event.what_case = TAKT__LIVE__EVENT__WHAT_NOTE;
    event.note = &row;
    takt_channel_send(live.channel, 0, &event);
    takt_arena_free(&arena);
}

/* This is called on the thread that took the sample. */
static void tell_sample(void *context, takt_stack stack, uint64_t bytecodes, uint64_t samples,
                        uint64_t turn) {
    (void)context, (void)samples;
    const takt_thread *thread = takt_thread_current();
    if (!thread || !takt_channel_is_wanted(live.channel, TAKT__LIVE__TOPIC__SAMPLES))
        return;
    takt_arena arena = {0};
    Takt__Live__Sample sample = TAKT__LIVE__SAMPLE__INIT;
    sample.turn = turn;
    sample.bytecodes = bytecodes;
    sample.owner = thread->owner->id;
    sample.frames = takt_trace_writer_frames_of(takt_run_writer(takt_run_current()), stack, &arena,
                                                &sample.n_frames);
    Takt__Live__Event event = TAKT__LIVE__EVENT__INIT;
    event.what_case = TAKT__LIVE__EVENT__WHAT_SAMPLE;
    event.sample = &sample;
    takt_channel_send(live.channel, TAKT__LIVE__TOPIC__SAMPLES, &event);
    takt_arena_free(&arena);
}

static void topics_changed(uint32_t topics) {
    takt_details_want(takt_detail_kinds_in(topics));
}

static takt_channel_settings settings_for(const takt_options *options) {
    takt_channel_settings settings = {
        .hello = TAKT__LIVE__HELLO__INIT,
        .topics =
            TAKT__LIVE__TOPIC__STEPS | TAKT__LIVE__TOPIC__SAMPLES | TAKT__LIVE__TOPIC__PRINTED,
        .name_text = takt_name_text,
        .shape_text = takt_shown_shape,
        .topics_changed = topics_changed,
    };
    if (options->state)
        settings.topics |=
            TAKT__LIVE__TOPIC__SITES | TAKT__LIVE__TOPIC__CONTENTS | TAKT__LIVE__TOPIC__STATES;
    settings.hello.protocol = TAKT_LIVE_PROTOCOL;
    settings.hello.takt_version = (char *)TAKT_VERSION;
    settings.hello.pid = (uint32_t)getpid();
    settings.hello.mode = options->mode;
    settings.hello.parallel = options->parallel;
    settings.hello.profile = options->profile;
    settings.hello.mask = (char **)options->mask.items;
    settings.hello.n_mask = options->mask.count;
    return settings;
}

static takt_error begin(takt_run *run, takt_thread *main_thread) {
    static const takt_trace_tap tap = {tell_steps, tell_owner, tell_note, tell_sample, NULL};
    const takt_options *options = takt_run_options(run);
    if (!options->listen || live.channel)
        return TAKT_OK;
    takt_channel_settings settings = settings_for(options);
    takt_error error = takt_socket_listen(options->listen, &settings.listener, &live.path);
    if (!error)
        error = takt_channel_new(&settings, &live.channel);
    if (error)
        return error;
    bool is_first = strcmp(takt_buffer_text(&live.path), options->listen) == 0;
    if (!is_first)
        takt_say("another JVM listens at %s, so this one takes %s", options->listen,
                 takt_buffer_text(&live.path));
    live.numbers_turns = takt_the_control->has_virtual_time;
    takt_trace_writer_tap(takt_run_writer(run), &tap);
    takt_steering_open(live.channel, options->paused && is_first);
    return takt_commands_start(main_thread->jni, live.channel);
}

static void concluded(const takt_run_end *conclusion) {
    if (!live.channel || !live.path.size)
        return;
    Takt__Live__End end = TAKT__LIVE__END__INIT;
    end.reason = conclusion->reason;
    end.control = conclusion->control;
    end.status = conclusion->status;
    unlink(takt_buffer_text(&live.path));
    takt_buffer_free(&live.path);
    takt_channel_close(live.channel, &end);
}

static bool load(takt_setup *setup) {
    if (!takt_setup_options(setup)->listen)
        return false;
    takt_roster_load(setup);
    return true;
}

const takt_part takt_live_part = {.name = "live",
                                  .depth = TAKT_DEPTH_OUTSIDE_EFFECT,
                                  .load = load,
                                  .run_begin = begin,
                                  .run_concluded = concluded};
