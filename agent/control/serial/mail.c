#include "agent/control/serial/mail.h"

#include <stdlib.h>

#include "agent/control/order/order.h"
#include "agent/control/serial/baton.h"
#include "agent/control/serial/crew.h"
#include "agent/control/serial/pilot.h"
#include "agent/control/serial/slots.h"
#include "agent/jvm/java.h"
#include "agent/jvm/jvm.h"
#include "agent/jvm/names.h"

typedef struct posted_letter {
    takt_parcel parcel;
    jobject cell;    /* global references */
    jobject carrier; /* an Envelope or a system message */
    bool is_system;
} posted_letter;

static void letter_free(JNIEnv *jni, posted_letter *letter) {
    (*jni)->DeleteGlobalRef(jni, letter->cell);
    (*jni)->DeleteGlobalRef(jni, letter->carrier);
    free(letter);
}

void takt_mail_drop(void *serial, takt_parcel *parcel) {
    (void)serial;
    letter_free(takt_jvm_jni(), (posted_letter *)parcel);
}

void takt_mail_deliver(takt_runner *runner, takt_parcel *parcel) {
    posted_letter *letter = (struct posted_letter *)parcel;
    JNIEnv *jni = runner->thread->jni;
    bool is_in_turn = runner->serial->running == runner;
    runner->delivering++;
    takt_serial_leave(runner->serial);
    if (is_in_turn)
        takt_thread_hide(runner->thread);
    bool made_workers = runner->thread->makes_workers;
    runner->thread->makes_workers |=
        takt_run_has(runner->serial->run, TAKT_FEATURE_STEADY_THREAD_IDS);
    jmethodID deliver = letter->is_system ? takt_java.deliver_system : takt_java.deliver;
    (*jni)->CallVoidMethod(jni, letter->cell, deliver, letter->carrier);
    bool failed = takt_java_threw(jni);
    runner->thread->makes_workers = made_workers;
    if (is_in_turn)
        takt_thread_unhide(runner->thread);
    letter_free(jni, letter);
    takt_acquire(&runner->serial->lock);
    runner->delivering--;
    if (failed)
        takt_run_uncontrolled(runner->serial->run, "delivery",
                              "a mailbox refused a message after its sender had gone on");
}

takt_step takt_mail_turn_of(const takt_parcel *parcel) {
    bool is_system = ((const posted_letter *)parcel)->is_system;
    takt_step turn = {.kind = is_system ? TAKT_STEP_SYSTEM_MESSAGE : TAKT_STEP_MESSAGE,
                      .owner = parcel->target,
                      .sender = parcel->sender,
                      .ordinal = parcel->ordinal};
    if (!parcel->target) {
        turn.kind = TAKT_STEP_DEAD_LETTER;
        turn.owner = takt_dead_letter_id(turn.sender, turn.ordinal);
    }
    return turn;
}

jobject takt_mail_carrier(const takt_parcel *parcel) {
    return ((const posted_letter *)parcel)->carrier;
}

static void bury(JNIEnv *jni, jobject cell, jobject carrier, bool is_system) {
    (*jni)->CallVoidMethod(jni, cell, is_system ? takt_java.bury_system : takt_java.bury, carrier);
}

void takt_mail_bury(JNIEnv *jni, const takt_parcel *parcel) {
    const posted_letter *letter = (const posted_letter *)parcel;
    bury(jni, letter->cell, letter->carrier, letter->is_system);
}

/* Makes a send an effect of the running turn, and writes that on what carries the message. */
static takt_cause note_send(takt_runner *runner, jobject carrier, takt_effect effect) {
    takt_runner_catch_up_to_act(runner);
    takt_cause cause = {.ordinal = takt_runner_note_at_once(runner, effect)};
    cause.sender = takt_scheduler_owner(runner->serial->scheduler);
    takt_stamp_write(runner->thread->jni, carrier, cause);
    return cause;
}

static takt_parcel *letter_new(takt_runner *runner, jobject cell, jobject carrier, bool is_system) {
    JNIEnv *jni = runner->thread->jni;
    posted_letter *letter = malloc(sizeof *letter);
    if (!letter) {
        takt_scheduler_fail(runner->serial->scheduler);
        return NULL;
    }
    letter->cell = (*jni)->NewGlobalRef(jni, cell);
    letter->carrier = (*jni)->NewGlobalRef(jni, carrier);
    letter->is_system = is_system;
    return &letter->parcel;
}

bool takt_mail_hold(takt_runner *runner, jobject cell, jobject carrier, bool is_system,
                    takt_cause cause, takt_id target) {
    takt_parcel *parcel = letter_new(runner, cell, carrier, is_system);
    if (!parcel)
        return false;
    *parcel = (takt_parcel){.sender = cause.sender, .ordinal = cause.ordinal, .target = target};
    takt_scheduler_hold(runner->serial->scheduler, parcel);
    return true;
}

/* What takt does with a message that is being sent. */
typedef enum fate {
    LEFT_TO_SENDER,
    TAKEN,
    BOUNCED,
} fate;

static fate send_to_be_held(takt_runner *runner, jobject cell, jobject carrier,
                            takt_effect effect) {
    takt_cause cause = {0};
    if (runner->forwarding)
        cause = takt_stamp_read(runner->thread->jni, carrier);
    if (!cause.sender)
        cause = note_send(runner, carrier, effect);
    if (!cell)
        return LEFT_TO_SENDER;
    if (takt_turn_bounces(runner->serial->scheduler, cause.sender, cause.ordinal))
        return BOUNCED;
    bool is_system = effect.kind == TAKT_EFFECT_SYSTEM_SEND;
    return takt_mail_hold(runner, cell, carrier, is_system, cause, effect.target) ? TAKEN
                                                                                  : LEFT_TO_SENDER;
}

static fate send_by_outbox(takt_runner *runner, jobject cell, jobject carrier, takt_effect effect) {
    if (!cell)
        takt_runner_expose(runner, true);
    note_send(runner, carrier, effect);
    takt_parcel *parcel =
        cell ? letter_new(runner, cell, carrier, effect.kind == TAKT_EFFECT_SYSTEM_SEND) : NULL;
    if (parcel)
        takt_turn_send(runner->serial->scheduler, parcel);
    return parcel ? TAKEN : LEFT_TO_SENDER;
}

/* Whether what the runner does now is an effect of its turn. */
static bool has_effects(const takt_runner *runner) {
    return takt_runner_is_acting(runner) &&
           (!takt_order || takt_order_has_effect_of(runner->thread));
}

/* A router that starts passes what has waited for it on in new envelopes. Those are sends of the
 * turn that starts it, which has emptied its outbox and cannot pause. */
static bool is_routed_at_start(const takt_runner *runner, jobject carrier) {
    return runner && runner->serial->running == runner && runner->delivering &&
           runner->delivering == runner->forwarding && !takt_order &&
           !takt_stamp_read(runner->thread->jni, carrier).sender;
}

/* Returns whether takt has taken the message. With no `cell`, the sender must deliver it itself,
 * which it may do once its outbox is empty. */
bool takt_serial_send(takt_thread *thread, JNIEnv *jni, jobject cell, jobject carrier,
                      takt_effect effect) {
    takt_runner *runner;
    takt_serial *serial = takt_serial_enter(thread, &runner);
    if (!serial)
        return false;
    bool is_system = effect.kind == TAKT_EFFECT_SYSTEM_SEND;
    fate outcome = LEFT_TO_SENDER;
    if (has_effects(runner))
        outcome = (takt_order ? send_to_be_held : send_by_outbox)(runner, cell, carrier, effect);
    else if (!is_system && is_routed_at_start(runner, carrier))
        note_send(runner, carrier, effect);
    else if (!runner)
        takt_serial_intrusion(serial, "sent a message");
    takt_serial_leave(serial);
    if (outcome == BOUNCED)
        bury(jni, cell, carrier, is_system);
    return outcome != LEFT_TO_SENDER;
}

void takt_serial_send_to_nobody(takt_thread *thread, takt_effect effect) {
    takt_runner *runner = takt_runner_enter(thread);
    if (!runner)
        return;
    if (has_effects(runner))
        takt_runner_note(runner, effect);
    takt_serial_leave(runner->serial);
}

/* Brackets library code that passes messages on, and must do so in one step. Returns the change
 * that it made, for the hook to undo. */
int takt_serial_forward(takt_thread *thread, int change) {
    takt_runner *runner = takt_runner_enter(thread);
    if (!runner)
        return 0;
    runner->forwarding += (uint32_t)change;
    runner->delivering += takt_order ? 0 : (uint32_t)change;
    takt_serial_leave(runner->serial);
    return change;
}

/* A run of a mailbox hands over its system messages or one other message, never both. */
static jboolean JNICALL has_delivered(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    const takt_runner *runner = takt_runner_on(takt_thread_current());
    return runner && runner->is_busy && runner->has_delivered;
}

/* Whether this thread is moving a message from an outbox to its mailbox. */
static jboolean JNICALL is_delivering(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    const takt_runner *runner = takt_runner_on(takt_thread_current());
    return runner && runner->delivering && !runner->forwarding;
}

static jboolean JNICALL has_nested_turns(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    const takt_runner *runner = takt_runner_on(takt_thread_current());
    return runner && runner->serial->has_nested_turns;
}

static void JNICALL awaiting_termination(JNIEnv *jni, jclass bridge) {
    (void)jni, (void)bridge;
    takt_runner *runner = takt_runner_on(takt_thread_current());
    if (runner)
        runner->awaits_termination = true;
}

bool takt_serial_spawn(takt_thread *thread, takt_actor *actor, takt_id *id) {
    takt_runner *runner;
    takt_serial *serial = takt_serial_enter(thread, &runner);
    if (!serial)
        return false;
    *id = takt_serial_next_id(serial, runner);
    if (has_effects(runner))
        actor->creation =
            takt_runner_note(runner, (takt_effect){.kind = TAKT_EFFECT_ACTOR, .target = *id});
    actor->creator = runner ? takt_scheduler_owner(serial->scheduler) : 0;
    actor->party = takt_party_new(serial->scheduler, *id, TAKT_STEP_MESSAGE);
    if (actor->party)
        takt_party_set_path(serial->scheduler, actor->party, takt_name_text(actor->system),
                            actor->path);
    if (!runner)
        takt_serial_intrusion(serial, "created an actor");
    takt_serial_leave(serial);
    return true;
}

static void enter_turn(takt_runner *runner, takt_actor *actor, const takt_step *cause) {
    takt_serial *serial = runner->serial;
    actor->is_scheduled = true;
    actor->is_nested = takt_scheduler_owner(serial->scheduler) != actor->account.owner.id;
    if (actor->is_nested) {
        serial->has_nested_turns = true;
        takt_runner_expose(runner, false);
        takt_runner_catch_up(runner);
        takt_runner_charge(runner);
    } else {
        runner->has_delivered = true;
    }
    serial->progress++;
    if (!actor->is_nested || !takt_order) {
        takt_turn_enter(serial->scheduler, actor->party, cause);
        TAKT_TELL_PILOT(turn_began, serial);
        return;
    }
    takt_runner_await_nested_turn(runner, actor->party, cause);
}

void takt_serial_begin_turn(takt_thread *thread, takt_actor *actor, bool is_system,
                            takt_name name) {
    takt_runner *runner = actor->party ? takt_runner_enter(thread) : NULL;
    if (!runner)
        return;
    /* An actor on the calling-thread dispatcher can be reached from inside a forwarding. What it
     * does there is part of that step. */
    if (takt_runner_is_acting(runner)) {
        takt_step cause = takt_actor_cause(actor, is_system, name);
        enter_turn(runner, actor, &cause);
    }
    takt_serial_leave(runner->serial);
}

void takt_serial_unwrap(takt_thread *thread, takt_name name) {
    takt_runner *runner;
    takt_serial *serial = takt_serial_enter(thread, &runner);
    if (!serial)
        return;
    if (takt_runner_is_acting(runner))
        takt_turn_unwrap(serial->scheduler, name);
    takt_serial_leave(serial);
}

void takt_serial_end_turn(takt_thread *thread, takt_actor *actor) {
    takt_runner *runner;
    takt_serial *serial = takt_serial_enter(thread, &runner);
    bool is_scheduled = serial && actor->is_scheduled;
    actor->is_scheduled = false;
    if (is_scheduled) {
        takt_runner_catch_up(runner);
        takt_runner_charge(runner);
    } else {
        takt_account_settle(thread);
    }
    if (actor->is_dead && actor->job)
        actor->job->is_kept = false;
    if (serial && actor->is_dead && actor->party)
        takt_party_retire(serial->scheduler, actor->party);
    if (is_scheduled && actor->is_nested)
        takt_runner_leave_nested_turn(runner);
    else
        takt_thread_leave(thread);
    if (serial)
        takt_serial_leave(serial);
}

static const takt_native natives[] = {
    TAKT_NATIVE(TaktMail, hasDelivered, has_delivered),
    TAKT_NATIVE(TaktMail, isDelivering, is_delivering),
    TAKT_NATIVE(TaktMail, hasNestedTurns, has_nested_turns),
    TAKT_NATIVE(TaktMail, awaitingTermination, awaiting_termination),
};

void takt_mail_load(takt_setup *setup) {
    takt_setup_natives(setup, natives, TAKT_COUNT(natives));
}
