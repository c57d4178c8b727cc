#include "agent/core/observer.h"

#include <stddef.h>

atomic_bool takt_observers_want_all;

static takt_observer *observers;

void takt_observers_add(takt_observer *observer) {
    observer->next = observers;
    observers = observer;
}

void takt_observers_tell_effect(uint32_t index, takt_effect_kind kind, uint64_t ordinal) {
    for (const takt_observer *observer = observers; observer; observer = observer->next)
        if (observer->effect)
            observer->effect(index, kind, ordinal);
}

void takt_observers_tell_step(takt_step *step) {
    for (const takt_observer *observer = observers; observer; observer = observer->next)
        if (observer->step_ended)
            observer->step_ended(step);
}

void takt_observe_settled(uint64_t time_ns) {
    for (const takt_observer *observer = observers; observer; observer = observer->next)
        if (observer->steps_settled)
            observer->steps_settled(time_ns);
}
