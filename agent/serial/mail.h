/* Actors in a serial run: their sends go to outboxes, and each message that they take is a turn. */
#ifndef TAKT_AGENT_SERIAL_MAIL_H
#define TAKT_AGENT_SERIAL_MAIL_H

#include "agent/actors/actor.h"
#include "agent/serial/serial.h"

void takt_mail_load(takt_setup *setup);

/* Puts a message from an outbox into its real mailbox, and frees it. */
void takt_mail_deliver(takt_runner *runner, takt_parcel *parcel);
/* For takt_scheduler_settings. */
void takt_mail_drop(void *serial, takt_parcel *parcel);

/* Call these without the lock, on the thread that it concerns. */

/* Names an actor that is being created, and gives it a party. False if no serial run is on. */
bool takt_mail_welcome(takt_actor *actor, takt_id *id);
/* `carrier` is the Envelope or the system message. */
void takt_mail_begin_turn(takt_actor *actor, takt_thread *thread, jobject carrier, bool is_system,
                          takt_name name);
void takt_mail_end_turn(takt_actor *actor, takt_thread *thread);

#endif
