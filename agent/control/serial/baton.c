#include "agent/control/serial/baton.h"

#include <errno.h>

#include "agent/control/order/order.h"
#include "agent/control/serial/carriers.h"
#include "agent/control/serial/dead_letters.h"
#include "agent/control/serial/initialisers.h"
#include "agent/control/serial/mail.h"
#include "agent/control/serial/monitors.h"
#include "agent/control/serial/pilot.h"
#include "agent/control/serial/pools.h"
#include "agent/control/serial/threads.h"
#include "agent/core/account.h"
#include "agent/core/observer.h"

/* Whether the managed thread has none of the program's frames, and so none of its locks. */
static bool is_clean(const takt_managed_thread *managed) {
    return managed && managed->role != TAKT_MANAGED_THREAD && !managed->is_busy &&
           !managed->is_dismissed;
}

static takt_managed_thread *performer_of(takt_serial *serial, takt_managed_thread *self) {
    const takt_decision *order = &serial->order;
    takt_managed_thread *performer = NULL;
    if (order->kind == TAKT_DECISION_MOVE) {
        performer = is_clean(self) ? self : serial->spare;
    } else if (order->kind == TAKT_DECISION_START) {
        performer = takt_pool_idle_worker(order->pool);
    } else if (order->kind == TAKT_DECISION_RESUME) {
        performer = order->scheduled;
        if (takt_managed_is_virtual(performer) && !performer->carrier)
            performer = takt_carriers_idle(serial, self);
        /* It is inside the JVM's own wait, and only the scheduler thread can safely notify it. */
        else if (performer->wait == TAKT_WAIT_NOTIFY && performer != self)
            performer = NULL;
    }
    return performer ? performer : serial->scheduler_thread;
}

void takt_baton_hand(takt_serial *serial, takt_managed_thread *receiver) {
    bool is_its_turn =
        serial->order.kind == TAKT_DECISION_RESUME && serial->order.scheduled == receiver;
    serial->holder = receiver;
    serial->running = is_its_turn ? receiver : NULL;
    serial->progress++;
}

void takt_baton_give(takt_serial *serial, takt_managed_thread *receiver) {
    takt_baton_hand(serial, receiver);
    if (receiver->wait == TAKT_WAIT_CLASS)
        takt_initialisers_resume(receiver);
    else
        serial->to_wake = receiver;
}

bool takt_baton_pass(takt_serial *serial, takt_managed_thread *self) {
    serial->order = (takt_decision){.kind = TAKT_DECISION_WAIT, .wait_ns = TAKT_NEVER};
    serial->has_news = false;
    takt_initialisers_review(serial);
    takt_carriers_review(serial);
    if (!takt_threads_are_settling(serial)) {
        do
            serial->order = takt_scheduler_decide(serial->scheduler);
        while (takt_monitors_refuse(serial) || takt_carriers_refuse(serial) ||
               takt_dead_letters_submit(serial));
    }
    takt_managed_thread *performer = performer_of(serial, self);
    if (performer == self)
        takt_baton_hand(serial, self);
    else
        takt_baton_give(serial, performer);
    return performer == self;
}

void takt_baton_await(takt_managed_thread *managed) {
    takt_serial_leave(managed->serial);
    while (sem_wait(&managed->baton) != 0 && errno == EINTR)
        continue;
    takt_acquire(&managed->serial->lock);
}

void takt_baton_regain(takt_managed_thread *managed) {
    takt_serial *serial = managed->serial;
    if (managed->wait == TAKT_WAIT_STALLED)
        serial->stalled--;
    else if (!managed->is_reading_stdin)
        serial->reading_other--;
    managed->wait = TAKT_WAIT_NONE;
    takt_scheduled_return(serial->scheduler, managed->scheduled);
    takt_serial_announce(serial);
    takt_baton_await(managed);
}

bool takt_managed_is_acting(const takt_managed_thread *managed) {
    return managed && managed->serial->running == managed && !managed->delivering;
}

/* A thread that waits for another's class initialiser or loader does so unseen, inside the JVM. */
bool takt_managed_may_pause(const takt_managed_thread *managed) {
    if (takt_order)
        return takt_managed_is_acting(managed) && takt_order_has(managed->thread);
    return takt_managed_is_acting(managed) && !managed->thread->aside &&
           !managed->thread->initialising;
}

void takt_managed_charge(takt_managed_thread *managed) {
    takt_turn_charge(managed->serial->scheduler, takt_account_settle(managed->thread));
}

void takt_managed_end_paused(takt_managed_thread *managed, takt_wait_kind wait,
                             takt_ending ending) {
    managed->wait = wait;
    takt_managed_charge(managed);
    takt_monitors_review(managed);
    takt_turn_pause(managed->serial->scheduler, ending);
}

bool takt_managed_step_aside(takt_managed_thread *managed, takt_wait_kind wait,
                             takt_ending ending) {
    takt_managed_end_paused(managed, wait, ending);
    return takt_baton_pass(managed->serial, managed);
}

void takt_managed_pause(takt_managed_thread *managed, takt_ending ending) {
    if (!takt_managed_step_aside(managed, TAKT_WAIT_NONE, ending))
        takt_baton_await(managed);
}

void takt_managed_await_nested_turn(takt_managed_thread *managed, takt_party *party,
                                    const takt_step *cause) {
    takt_monitors_review(managed);
    takt_turn_announce(managed->serial->scheduler, party, cause);
    if (!takt_baton_pass(managed->serial, managed))
        takt_baton_await(managed);
}

void takt_managed_leave_nested_turn(takt_managed_thread *managed) {
    takt_serial *serial = managed->serial;
    bool pause = takt_managed_may_pause(managed);
    if (pause) {
        takt_monitors_review(managed);
    } else {
        takt_managed_flush_outbox(managed, false);
    }
    takt_thread_leave(managed->thread);
    takt_turn_leave(serial->scheduler, pause);
    if (!pause)
        TAKT_TELL_PILOT(turn_began, serial);
    else if (!takt_baton_pass(serial, managed))
        takt_baton_await(managed);
}

void takt_managed_end_blocked(takt_managed_thread *managed, takt_wait_kind wait,
                              uint64_t deadline_ns) {
    managed->wait = wait;
    managed->is_wait_timed = deadline_ns != TAKT_NEVER;
    takt_managed_charge(managed);
    takt_monitors_review(managed);
    if (wait == TAKT_WAIT_INPUT)
        takt_turn_go_outside(managed->serial->scheduler, TAKT_ENDING_BLOCKED);
    else
        takt_turn_block(managed->serial->scheduler, deadline_ns);
}

bool takt_managed_stop(takt_managed_thread *managed, takt_wait_kind wait, uint64_t deadline_ns) {
    takt_managed_end_blocked(managed, wait, deadline_ns);
    return takt_baton_pass(managed->serial, managed);
}

void takt_managed_block(takt_managed_thread *managed, takt_wait_kind wait, uint64_t deadline_ns) {
    if (!takt_managed_stop(managed, wait, deadline_ns))
        takt_baton_await(managed);
    managed->wait = TAKT_WAIT_NONE;
    managed->awaits_termination = false;
}

void takt_managed_go_outside(takt_managed_thread *managed, bool reads_stdin) {
    /* Inside a class loader it keeps the baton, since others may be waiting for that unseen. */
    if (!takt_managed_is_acting(managed) || managed->thread->aside)
        return;
    takt_managed_catch_up(managed);
    managed->is_reading_stdin = reads_stdin;
    managed->serial->reading_other += !reads_stdin;
    takt_managed_stop(managed, TAKT_WAIT_INPUT, TAKT_NEVER);
}

/* While this is false, the places at which a turn shows itself cost no native call. */
static void set_unflushed(takt_managed_thread *managed, bool unflushed) {
    if (managed->serial->has_unflushed == unflushed)
        return;
    managed->serial->has_unflushed = unflushed;
    JNIEnv *jni = managed->thread->jni;
    (*jni)->SetStaticBooleanField(jni, takt_java.serial, takt_java.unflushed, unflushed);
}

void takt_managed_deliver_flushed(takt_managed_thread *managed) {
    takt_pending_message *pending;
    while ((pending = takt_turn_flush(managed->serial->scheduler)))
        takt_mail_deliver(managed, pending);
}

static void pause_if_overdue(takt_managed_thread *managed, bool ending) {
    while (takt_managed_may_pause(managed) &&
           takt_turn_is_overdue(managed->serial->scheduler, ending)) {
        takt_managed_deliver_flushed(managed);
        takt_managed_pause(managed, TAKT_ENDING_PAUSED);
    }
}

void takt_managed_catch_up_to_act(takt_managed_thread *managed) {
    pause_if_overdue(managed, false);
}

uint64_t takt_managed_note(takt_managed_thread *managed, takt_effect effect) {
    if (!takt_managed_is_acting(managed))
        return 0;
    takt_managed_catch_up_to_act(managed);
    return takt_managed_note_at_once(managed, effect);
}

uint64_t takt_managed_note_at_once(takt_managed_thread *managed, takt_effect effect) {
    managed->has_acted_in_initialiser |= managed->thread->initialising > 0;
    if (!takt_order)
        set_unflushed(managed, true);
    takt_serial *serial = managed->serial;
    uint32_t index = takt_turn_step(serial->scheduler)->effect_count;
    uint64_t ordinal = takt_turn_note(serial->scheduler, effect);
    takt_observe_effect(index, effect.kind, ordinal);
    return ordinal;
}

void takt_managed_catch_up(takt_managed_thread *managed) {
    if (!managed->serial->recorded || !takt_managed_is_acting(managed))
        return;
    pause_if_overdue(managed, true);
    takt_managed_deliver_flushed(managed);
}

void takt_managed_flush_outbox(takt_managed_thread *managed, bool may_pause) {
    if (takt_order || !takt_managed_is_acting(managed) || managed->thread->aside ||
        managed->thread->is_setting_up)
        return;
    bool pause = takt_turn_begin_flush(managed->serial->scheduler,
                                       may_pause && takt_managed_may_pause(managed));
    takt_managed_deliver_flushed(managed);
    if (pause)
        takt_managed_pause(managed, TAKT_ENDING_PAUSED);
    set_unflushed(managed, false);
    managed->has_acted_in_initialiser = false;
}

bool takt_managed_must_yield(takt_managed_thread *managed) {
    if (!takt_managed_may_pause(managed))
        return false;
    /* It may have let go of a monitor that one of the others waits for. */
    takt_monitors_review(managed);
    /* A turn that polls lets the others go first, so the watchdog has no quarrel with it. */
    managed->serial->progress += takt_scheduler_others_wait(managed->serial->scheduler, TAKT_NEVER);
    if (!takt_turn_poll(managed->serial->scheduler))
        return false;
    takt_managed_deliver_flushed(managed);
    return true;
}

void takt_managed_poll(takt_managed_thread *managed) {
    if (takt_managed_must_yield(managed))
        takt_managed_pause(managed, TAKT_ENDING_YIELDED);
}
