#include "agent/control/serial/baton.h"

#include <errno.h>

#include "agent/control/order/order.h"
#include "agent/control/serial/crew.h"
#include "agent/control/serial/dead_letters.h"
#include "agent/control/serial/initialisers.h"
#include "agent/control/serial/mail.h"
#include "agent/control/serial/monitors.h"
#include "agent/control/serial/pilot.h"
#include "agent/control/serial/threads.h"
#include "agent/control/serial/virtual_threads.h"
#include "agent/core/account.h"
#include "agent/core/observer.h"

/* Whether the runner has none of the program's frames, and so none of its locks. */
static bool is_clean(const takt_runner *runner) {
    return runner && runner->role != TAKT_RUNNER_THREAD && !runner->is_busy &&
           !runner->is_dismissed;
}

static takt_runner *performer_of(takt_serial *serial, takt_runner *self) {
    const takt_decision *order = &serial->order;
    takt_runner *performer = NULL;
    if (order->kind == TAKT_DECISION_MOVE) {
        performer = is_clean(self) ? self : serial->spare;
    } else if (order->kind == TAKT_DECISION_START) {
        performer = takt_crew_idle_carrier(order->pool);
    } else if (order->kind == TAKT_DECISION_RESUME) {
        performer = order->strand;
        /* It is inside the JVM's own wait, and only the conductor can safely notify it. */
        if (performer->wait == TAKT_WAIT_NOTIFY && performer != self)
            performer = NULL;
    }
    return performer ? performer : serial->conductor;
}

void takt_baton_hand(takt_serial *serial, takt_runner *receiver) {
    bool is_its_turn =
        serial->order.kind == TAKT_DECISION_RESUME && serial->order.strand == receiver;
    serial->holder = receiver;
    serial->running = is_its_turn ? receiver : NULL;
    serial->progress++;
}

void takt_baton_give(takt_serial *serial, takt_runner *receiver) {
    takt_baton_hand(serial, receiver);
    if (receiver->wait == TAKT_WAIT_CLASS)
        takt_initialisers_resume(receiver);
    else
        serial->to_wake = receiver;
}

bool takt_baton_pass(takt_serial *serial, takt_runner *self) {
    serial->order = (takt_decision){.kind = TAKT_DECISION_WAIT, .wait_ns = TAKT_NEVER};
    serial->has_news = false;
    takt_initialisers_review(serial);
    takt_virtual_threads_review(serial);
    if (!takt_threads_are_settling(serial)) {
        do
            serial->order = takt_scheduler_decide(serial->scheduler);
        while (takt_monitors_refuse(serial) || takt_dead_letters_submit(serial));
    }
    takt_runner *performer = performer_of(serial, self);
    if (performer == self)
        takt_baton_hand(serial, self);
    else
        takt_baton_give(serial, performer);
    return performer == self;
}

void takt_baton_await(takt_runner *runner) {
    takt_serial_leave(runner->serial);
    while (sem_wait(&runner->baton) != 0 && errno == EINTR)
        continue;
    takt_acquire(&runner->serial->lock);
}

void takt_baton_regain(takt_runner *runner) {
    takt_serial *serial = runner->serial;
    if (runner->wait == TAKT_WAIT_STALLED)
        serial->stalled--;
    else if (!runner->is_reading_stdin)
        serial->reading_other--;
    runner->wait = TAKT_WAIT_NONE;
    takt_strand_return(serial->scheduler, runner->strand);
    takt_serial_announce(serial);
    takt_baton_await(runner);
}

bool takt_runner_is_acting(const takt_runner *runner) {
    return runner && runner->serial->running == runner && !runner->delivering;
}

/* A thread that waits for another's class initialiser or loader does so unseen, inside the JVM. */
bool takt_runner_may_pause(const takt_runner *runner) {
    if (takt_order)
        return takt_runner_is_acting(runner) && takt_order_has(runner->thread);
    return takt_runner_is_acting(runner) && !runner->thread->aside && !runner->thread->initialising;
}

void takt_runner_charge(takt_runner *runner) {
    takt_turn_charge(runner->serial->scheduler, takt_account_settle(runner->thread));
}

bool takt_runner_step_aside(takt_runner *runner, takt_wait_kind wait, takt_ending ending) {
    runner->wait = wait;
    takt_runner_charge(runner);
    takt_monitors_review(runner);
    takt_turn_pause(runner->serial->scheduler, ending);
    return takt_baton_pass(runner->serial, runner);
}

void takt_runner_pause(takt_runner *runner, takt_ending ending) {
    if (!takt_runner_step_aside(runner, TAKT_WAIT_NONE, ending))
        takt_baton_await(runner);
}

void takt_runner_await_nested_turn(takt_runner *runner, takt_party *party, const takt_step *cause) {
    takt_monitors_review(runner);
    takt_turn_announce(runner->serial->scheduler, party, cause);
    if (!takt_baton_pass(runner->serial, runner))
        takt_baton_await(runner);
}

void takt_runner_leave_nested_turn(takt_runner *runner) {
    takt_serial *serial = runner->serial;
    bool pause = takt_runner_may_pause(runner);
    if (pause) {
        takt_monitors_review(runner);
    } else {
        takt_runner_expose(runner, false);
    }
    takt_thread_leave(runner->thread);
    takt_turn_leave(serial->scheduler, pause);
    if (!pause)
        TAKT_TELL_PILOT(turn_began, serial);
    else if (!takt_baton_pass(serial, runner))
        takt_baton_await(runner);
}

bool takt_runner_stop(takt_runner *runner, takt_wait_kind wait, uint64_t deadline_ns) {
    runner->wait = wait;
    runner->is_wait_timed = deadline_ns != TAKT_NEVER;
    takt_runner_charge(runner);
    takt_monitors_review(runner);
    if (wait == TAKT_WAIT_INPUT)
        takt_turn_go_outside(runner->serial->scheduler, TAKT_ENDING_BLOCKED);
    else
        takt_turn_block(runner->serial->scheduler, deadline_ns);
    return takt_baton_pass(runner->serial, runner);
}

void takt_runner_block(takt_runner *runner, takt_wait_kind wait, uint64_t deadline_ns) {
    if (!takt_runner_stop(runner, wait, deadline_ns))
        takt_baton_await(runner);
    runner->wait = TAKT_WAIT_NONE;
    runner->awaits_termination = false;
}

void takt_runner_go_outside(takt_runner *runner, bool reads_stdin) {
    /* Inside a class loader it keeps the baton, since others may be waiting for that unseen. */
    if (!takt_runner_is_acting(runner) || runner->thread->aside)
        return;
    takt_runner_catch_up(runner);
    runner->is_reading_stdin = reads_stdin;
    runner->serial->reading_other += !reads_stdin;
    takt_runner_stop(runner, TAKT_WAIT_INPUT, TAKT_NEVER);
}

/* While this is false, the places at which a turn shows itself cost no native call. */
static void set_exposed(takt_runner *runner, bool exposed) {
    if (runner->serial->is_exposed == exposed)
        return;
    runner->serial->is_exposed = exposed;
    JNIEnv *jni = runner->thread->jni;
    (*jni)->SetStaticBooleanField(jni, takt_java.serial, takt_java.exposed, exposed);
}

static void flush(takt_runner *runner) {
    takt_parcel *parcel;
    while ((parcel = takt_turn_flush(runner->serial->scheduler)))
        takt_mail_deliver(runner, parcel);
}

static void pause_if_overdue(takt_runner *runner, bool ending) {
    while (takt_runner_may_pause(runner) &&
           takt_turn_is_overdue(runner->serial->scheduler, ending)) {
        flush(runner);
        takt_runner_pause(runner, TAKT_ENDING_PAUSED);
    }
}

void takt_runner_catch_up_to_act(takt_runner *runner) {
    pause_if_overdue(runner, false);
}

uint64_t takt_runner_note(takt_runner *runner, takt_effect effect) {
    if (!takt_runner_is_acting(runner))
        return 0;
    takt_runner_catch_up_to_act(runner);
    return takt_runner_note_at_once(runner, effect);
}

uint64_t takt_runner_note_at_once(takt_runner *runner, takt_effect effect) {
    runner->has_acted_in_initialiser |= runner->thread->initialising > 0;
    if (!takt_order)
        set_exposed(runner, true);
    takt_serial *serial = runner->serial;
    uint32_t index = takt_turn_step(serial->scheduler)->effect_count;
    uint64_t ordinal = takt_turn_note(serial->scheduler, effect);
    takt_observe_effect(index, effect.kind, ordinal);
    return ordinal;
}

void takt_runner_catch_up(takt_runner *runner) {
    if (!runner->serial->script || !takt_runner_is_acting(runner))
        return;
    pause_if_overdue(runner, true);
    flush(runner);
}

void takt_runner_expose(takt_runner *runner, bool may_pause) {
    if (takt_order || !takt_runner_is_acting(runner) || runner->thread->aside ||
        runner->thread->is_setting_up)
        return;
    bool pause =
        takt_turn_expose(runner->serial->scheduler, may_pause && takt_runner_may_pause(runner));
    flush(runner);
    if (pause)
        takt_runner_pause(runner, TAKT_ENDING_PAUSED);
    set_exposed(runner, false);
    runner->has_acted_in_initialiser = false;
}

void takt_runner_poll(takt_runner *runner) {
    if (!takt_runner_may_pause(runner))
        return;
    /* A turn that polls lets the others go first, so the watchdog has no quarrel with it. */
    runner->serial->progress += takt_scheduler_others_wait(runner->serial->scheduler, TAKT_NEVER);
    if (takt_turn_poll(runner->serial->scheduler)) {
        flush(runner);
        takt_runner_pause(runner, TAKT_ENDING_YIELDED);
    }
}
