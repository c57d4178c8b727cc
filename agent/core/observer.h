/* Observers: what watches the steps of a run and decides nothing. A control tells them all, and
 * knows none by name. Those that need only what the trace gets use takt_trace_writer_tap.
 *
 * Threads: subscribe while the agent loads. A callback runs on the step's own thread, perhaps with
 * the control's lock held. */
#ifndef TAKT_AGENT_CORE_OBSERVER_H
#define TAKT_AGENT_CORE_OBSERVER_H

#include <stdatomic.h>

#include "ipc/step.h"

/* Any callback may be NULL. */
typedef struct takt_observer {
    /* The step has its effect number `index`, from 0, which is its owner's number `ordinal`. */
    void (*effect)(uint32_t index, takt_effect_kind kind, uint64_t ordinal);
    /* The step has ended. One observer may give it details, which whoever writes it frees. */
    void (*step_ended)(takt_step *step);
    /* On any thread: every step that began before this time has been written. */
    void (*steps_settled)(uint64_t time_ns);

    struct takt_observer *next;
} takt_observer;

void takt_observers_add(takt_observer *observer);

/* Until an observer sets this, they hear of no effects, and only of steps that end by blocking. */
extern atomic_bool takt_observers_want_all;

void takt_observers_tell_effect(uint32_t index, takt_effect_kind kind, uint64_t ordinal);
void takt_observers_tell_step(takt_step *step);
void takt_observe_settled(uint64_t time_ns);

static inline void takt_observe_effect(uint32_t index, takt_effect_kind kind, uint64_t ordinal) {
    if (atomic_load_explicit(&takt_observers_want_all, memory_order_relaxed))
        takt_observers_tell_effect(index, kind, ordinal);
}

static inline void takt_observe_step(takt_step *step) {
    if (step->ending == TAKT_ENDING_BLOCKED ||
        atomic_load_explicit(&takt_observers_want_all, memory_order_relaxed))
        takt_observers_tell_step(step);
}

#endif
