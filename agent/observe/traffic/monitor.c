#include "agent/observe/traffic/monitor.h"

#include <stdlib.h>
#include <string.h>

#include "agent/core/observer.h"
#include "agent/core/part.h"
#include "agent/observe/traffic/breaches.h"
#include "base/lock.h"
#include "base/real_time.h"
#include "ipc/ask_timeout.h"

/* Steps that wait for their place in the order. */
typedef struct backlog {
    takt_buffer steps; /* of waiting_step */
    takt_buffer effects;
} backlog;

typedef struct waiting_step {
    takt_step step;
    size_t first_effect; /* an index, since the effects move as they grow */
} waiting_step;

typedef struct place {
    uint64_t time_ns;
    size_t index;
} place;

static struct {
    takt_lock lock; /* guards the rest */
    takt_run *run;  /* NULL unless it is on */
    takt_traffic traffic;
    uint64_t second;
    uint64_t last_step_ns; /* stands in for the time of a serial run's note, which has none */
    backlog waiting, spare;
    takt_buffer order; /* of place */
} monitor = {.lock = TAKT_LOCK(TRAFFIC)};

static void put_off(backlog *later, takt_step step) {
    waiting_step waiting = {step, later->effects.size / sizeof(takt_effect)};
    takt_buffer_append(&later->effects, step.effects, step.effect_count * sizeof(takt_effect));
    if (!later->effects.failed)
        takt_buffer_append(&later->steps, &waiting, sizeof waiting);
}

static void empty(backlog *done, bool keeps_memory) {
    done->steps.size = done->effects.size = 0;
    if (keeps_memory && !done->steps.failed && !done->effects.failed)
        return;
    takt_buffer_free(&done->steps);
    takt_buffer_free(&done->effects);
}

static uint64_t real_second(void) {
    return (takt_real_time_ns() - takt_run_start_ns(monitor.run)) / TAKT_NS_PER_SECOND;
}

static void hear_steps(void *context, const takt_step *steps, size_t count) {
    takt_acquire(&monitor.lock);
    for (size_t i = 0; monitor.run == context && i < count; i++) {
        monitor.last_step_ns = steps[i].time_ns;
        if (takt_the_control->has_virtual_time)
            takt_traffic_add_step(&monitor.traffic, &steps[i], real_second());
        else
            put_off(&monitor.waiting, steps[i]);
    }
    takt_release(&monitor.lock);
}

static void hear_owner(void *context, const takt_owner_description *owner) {
    takt_acquire(&monitor.lock);
    if (monitor.run == context)
        takt_traffic_add_owner(&monitor.traffic, owner);
    takt_release(&monitor.lock);
}

static void hear_note(void *context, const takt_note *note) {
    /* Before the lock, under which a breach is noted. */
    if (strcmp(note->kind, TAKT_FAILURE_OF_ASK) != 0)
        return;
    takt_acquire(&monitor.lock);
    if (monitor.run == context)
        takt_breaches_hear_timeout(note, note->time_ns ? note->time_ns : monitor.last_step_ns);
    takt_release(&monitor.lock);
}

static int by_time(const void *a, const void *b) {
    const place *left = a;
    const place *right = b;
    if (left->time_ns != right->time_ns)
        return left->time_ns < right->time_ns ? -1 : 1;
    return left->index < right->index ? -1 : 1;
}

static void settle(uint64_t time_ns) {
    backlog due = monitor.waiting;
    const waiting_step *steps = (const waiting_step *)due.steps.data;
    size_t count = due.steps.size / sizeof *steps;
    monitor.order.size = 0;
    place *order = count ? takt_buffer_extend(&monitor.order, count * sizeof *order) : NULL;
    for (size_t i = 0; order && i < count; i++)
        order[i] = (place){steps[i].step.time_ns, i};
    if (order)
        qsort(order, count, sizeof *order, by_time);
    monitor.waiting = monitor.spare;
    for (size_t i = 0; order && i < count; i++) {
        const waiting_step *waiting = &steps[order[i].index];
        takt_step step = waiting->step;
        step.effects =
            step.effect_count ? (takt_effect *)due.effects.data + waiting->first_effect : NULL;
        uint64_t second = (step.time_ns + step.duration_ns) / TAKT_NS_PER_SECOND;
        if (step.time_ns < time_ns)
            takt_traffic_add_step(&monitor.traffic, &step, second);
        else
            put_off(&monitor.waiting, step);
    }
    empty(&due, true);
    monitor.spare = due;
    monitor.second = time_ns / TAKT_NS_PER_SECOND;
}

static void hear_settled(uint64_t time_ns) {
    takt_acquire(&monitor.lock);
    if (monitor.run)
        settle(time_ns);
    takt_release(&monitor.lock);
}

const takt_traffic *takt_monitor_lock(uint64_t *second) {
    takt_acquire(&monitor.lock);
    *second = monitor.run && takt_the_control->has_virtual_time ? real_second() : monitor.second;
    return &monitor.traffic;
}

void takt_monitor_unlock(void) {
    takt_release(&monitor.lock);
}

static takt_error begin(takt_run *run, takt_thread *main_thread) {
    (void)main_thread;
    takt_acquire(&monitor.lock);
    monitor.run = run;
    monitor.last_step_ns = 0;
    takt_error error = takt_breaches_begin(run, &monitor.traffic);
    takt_release(&monitor.lock);
    takt_trace_writer_tap(takt_run_writer(run), &(takt_trace_tap){.steps = hear_steps,
                                                                  .owner = hear_owner,
                                                                  .note = hear_note,
                                                                  .context = run});
    return error;
}

static void end(takt_run *run, JNIEnv *jni, takt_conclusion *conclusion) {
    (void)run, (void)jni, (void)conclusion;
    hear_settled(UINT64_MAX);
    takt_acquire(&monitor.lock);
    monitor.run = NULL;
    takt_breaches_end();
    takt_traffic_free(&monitor.traffic);
    empty(&monitor.waiting, false);
    empty(&monitor.spare, false);
    takt_buffer_free(&monitor.order);
    takt_release(&monitor.lock);
}

static bool load(takt_setup *setup) {
    static takt_observer observer = {.steps_settled = hear_settled};
    takt_observers_add(&observer);
    const takt_options *options = takt_setup_options(setup);
    return takt_the_control->has_schedule && (options->listen || options->objectives);
}

const takt_part takt_monitor_part = {.load = load, .run_begin = begin, .run_end = end};
