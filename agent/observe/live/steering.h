/* Holds a serial run between turns for the clients of the live channel, and moves it as they say.
 * Without `listen=`, none of this does anything.
 *
 * Threads: the rules of serial/serial.h apply; its lock guards the state here too. */
#ifndef TAKT_AGENT_OBSERVE_LIVE_STEERING_H
#define TAKT_AGENT_OBSERVE_LIVE_STEERING_H

#include "agent/observe/live/channel.h"
#include "agent/observe/live/work.h"

/* Before the run begins. */
void takt_steering_open(takt_channel *channel, bool is_paused);

/* For the thread that takes commands. */

/* Returns once a serial run has begun. */
void takt_steering_await_run(void);
/* Takes the lock of the serial run, if there is one; otherwise NULL. */
takt_serial *takt_steering_lock(void);
bool takt_steering_is_paused(void);

takt_error takt_steering_ready(takt_work_list *work);
/* takt_steering_settle must follow, once the reply is on its way. */
takt_error takt_steering_move(JNIEnv *jni, const takt_request *request);
void takt_steering_settle(void);

/* The run goes on, if it stood still for this client. */
void takt_steering_forget(takt_client client);

#endif
