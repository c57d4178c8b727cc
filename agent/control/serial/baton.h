/* Passes the baton between managed threads, and interrupts the turn of the one that holds it. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_BATON_H
#define TAKT_AGENT_CONTROL_SERIAL_BATON_H

#include "agent/control/serial/serial.h"

/* Between turns: decides the next step, leaves it in `serial->order`, and gives the baton to the
 * managed thread that must carry it out. True if that is `self`, which may be NULL. */
bool takt_baton_pass(takt_serial *serial, takt_managed_thread *self);
/* Both make `receiver` the holder; the first also wakes it from takt_baton_await. */
void takt_baton_give(takt_serial *serial, takt_managed_thread *receiver);
void takt_baton_hand(takt_serial *serial, takt_managed_thread *receiver);
void takt_baton_await(takt_managed_thread *managed);

/* For a managed thread that went outside: waits for its next turn. */
void takt_baton_regain(takt_managed_thread *managed);

/* Whether `managed`, which may be NULL, is running the program's own code in a turn. */
bool takt_managed_is_acting(const takt_managed_thread *managed);
bool takt_managed_may_pause(const takt_managed_thread *managed);

/* Adds what the managed thread has spent to its turn. */
void takt_managed_charge(takt_managed_thread *managed);

/* Delivers what the scheduler lets out of the turn's outbox. */
void takt_managed_deliver_flushed(takt_managed_thread *managed);

/* Records an effect of the managed thread's turn, with no pause before it. Returns its ordinal. */
uint64_t takt_managed_note_at_once(takt_managed_thread *managed, takt_effect effect);

/* Each of the following does nothing unless the managed thread is acting. */

/* Records an effect, after a pause if one is due. Returns its ordinal, or 0. */
uint64_t takt_managed_note(takt_managed_thread *managed, takt_effect effect);
/* Takes that pause early, for an effect that must not be interrupted once it has begun. */
void takt_managed_catch_up_to_act(takt_managed_thread *managed);
/* Gives up the baton for real I/O. The managed thread asks for it again at its next hook. */
void takt_managed_go_outside(takt_managed_thread *managed, bool reads_stdin);
/* Call it before the turn blocks or ends. It may pause. */
void takt_managed_catch_up(takt_managed_thread *managed);
/* Call it before anything that lets others see how far the turn has come, or straight after with
 * `may_pause` false. Afterwards everything that the turn has sent is in its mailbox. */
void takt_managed_flush_outbox(takt_managed_thread *managed, bool may_pause);
/* The turn is waiting for something by polling, so others get a chance. */
void takt_managed_poll(takt_managed_thread *managed);
/* The same, but it leaves the pause to the caller. */
bool takt_managed_must_yield(takt_managed_thread *managed);

/* These need a running turn, and return when the managed thread has the baton again. */
void takt_managed_pause(takt_managed_thread *managed, takt_ending ending);
void takt_managed_block(takt_managed_thread *managed, takt_wait_kind wait, uint64_t deadline_ns);
/* With a parallel recorded schedule: `party` takes its turn on this thread, when the recorded
 * schedule says. */
void takt_managed_await_nested_turn(takt_managed_thread *managed, takt_party *party,
                                    const takt_step *cause);
void takt_managed_leave_nested_turn(takt_managed_thread *managed);

/* The first halves of a pause and a block, which end the turn. True if the managed thread's next
 * follows at once. */
bool takt_managed_step_aside(takt_managed_thread *managed, takt_wait_kind wait, takt_ending ending);
bool takt_managed_stop(takt_managed_thread *managed, takt_wait_kind wait, uint64_t deadline_ns);
/* The same, but the managed thread keeps the baton. */
void takt_managed_end_paused(takt_managed_thread *managed, takt_wait_kind wait, takt_ending ending);
void takt_managed_end_blocked(takt_managed_thread *managed, takt_wait_kind wait,
                              uint64_t deadline_ns);

#endif
