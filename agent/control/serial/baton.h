/* Passes the baton between runners, and interrupts the turn of the one that holds it. */
#ifndef TAKT_AGENT_CONTROL_SERIAL_BATON_H
#define TAKT_AGENT_CONTROL_SERIAL_BATON_H

#include "agent/control/serial/serial.h"

/* Between turns: decides the next step, leaves it in `serial->order`, and gives the baton to the
 * runner that must carry it out. True if that is `self`, which may be NULL. */
bool takt_baton_pass(takt_serial *serial, takt_runner *self);
/* Both make `receiver` the holder; the first also wakes it from takt_baton_await. */
void takt_baton_give(takt_serial *serial, takt_runner *receiver);
void takt_baton_hand(takt_serial *serial, takt_runner *receiver);
void takt_baton_await(takt_runner *runner);

/* For a runner that went outside: waits for its next turn. */
void takt_baton_regain(takt_runner *runner);

/* Whether `runner`, which may be NULL, is running the program's own code in a turn. */
bool takt_runner_is_acting(const takt_runner *runner);
bool takt_runner_may_pause(const takt_runner *runner);

/* Adds what the runner has spent to its turn. */
void takt_runner_charge(takt_runner *runner);

/* Records an effect of the runner's turn, with no pause before it. Returns its ordinal. */
uint64_t takt_runner_note_at_once(takt_runner *runner, takt_effect effect);

/* Each of the following does nothing unless the runner is acting. */

/* Records an effect, after a pause if one is due. Returns its ordinal, or 0. */
uint64_t takt_runner_note(takt_runner *runner, takt_effect effect);
/* Takes that pause early, for an effect that must not be interrupted once it has begun. */
void takt_runner_catch_up_to_act(takt_runner *runner);
/* Gives up the baton for real I/O. The runner asks for it again at its next hook. */
void takt_runner_go_outside(takt_runner *runner, bool reads_stdin);
/* Call it before the turn blocks or ends. It may pause. */
void takt_runner_catch_up(takt_runner *runner);
/* Call it before anything that lets others see how far the turn has come, or straight after with
 * `may_pause` false. Afterwards everything that the turn has sent is in its mailbox. */
void takt_runner_expose(takt_runner *runner, bool may_pause);
/* The turn is waiting for something by polling, so others get a chance. */
void takt_runner_poll(takt_runner *runner);

/* These need a running turn, and return when the runner has the baton again. */
void takt_runner_pause(takt_runner *runner, takt_ending ending);
void takt_runner_block(takt_runner *runner, takt_wait_kind wait, uint64_t deadline_ns);
/* With a parallel script: `party` takes its turn on this thread, when the script says. */
void takt_runner_await_nested_turn(takt_runner *runner, takt_party *party, const takt_step *cause);
void takt_runner_leave_nested_turn(takt_runner *runner);

/* The first halves of a pause and a block, which end the turn. True if the runner's next follows
 * at once. */
bool takt_runner_step_aside(takt_runner *runner, takt_wait_kind wait, takt_ending ending);
bool takt_runner_stop(takt_runner *runner, takt_wait_kind wait, uint64_t deadline_ns);

#endif
