/* The agent's end of the live channel: its clients, what each is still to be sent, and their
 * commands. One thread of its own does all the reading and writing, and never calls the JVM.
 *
 * A client that falls behind misses events. The exception is the *driver*, the client that last
 * stepped a serial run: the run waits for it.
 *
 * Threads: any may make any call. Memory: the channel outlives _close, since others may be in it.
 */
#ifndef TAKT_AGENT_OBSERVE_LIVE_CHANNEL_H
#define TAKT_AGENT_OBSERVE_LIVE_CHANNEL_H

#include "base/buffer.h"
#include "ipc/live.pb-c.h"
#include "ipc/step.h"

typedef struct takt_channel takt_channel;

/* Clients are numbered from 1. */
typedef uint64_t takt_client;

typedef struct takt_channel_settings {
    int listener; /* a socket, which the channel takes over */
    Takt__Live__Hello hello;
    uint32_t topics; /* of a new client */
    const char *(*name_text)(takt_name name);
    const char *(*shape_text)(uint32_t number); /* optional; NULL after the last */
    /* Is told what the clients want between them, with the channel's lock held. */
    void (*topics_changed)(uint32_t topics);
} takt_channel_settings;

takt_error takt_channel_new(const takt_channel_settings *settings, takt_channel **out);

/* Sends `end`, gives the clients a moment to take it, and parts from them. */
void takt_channel_close(takt_channel *channel, Takt__Live__End *end);

/* `turn` is its number, or 0. */
void takt_channel_send_step(takt_channel *channel, const takt_step *step, uint64_t turn);
/* To those who want `topic`, or with 0 to all. */
void takt_channel_send(takt_channel *channel, uint32_t topic, const Takt__Live__Event *event);
bool takt_channel_has_clients(takt_channel *channel);
bool takt_channel_is_wanted(takt_channel *channel, uint32_t topic);

/* A bit for each takt_detail_kind that a client with these topics is sent. */
uint32_t takt_detail_kinds_in(uint32_t topics);

/* Tells every client, and each that comes until this is called with NULL. */
void takt_channel_set_paused(takt_channel *channel, Takt__Live__Paused *paused);

/* Zeroed before the first takt_channel_take. */
typedef struct takt_request {
    takt_client client;
    bool has_left; /* in place of a command */
    Takt__Live__Command command;
} takt_request;

/* Waits for the next. False once the channel has closed. A client's next command is not read until
 * this one has its reply. */
bool takt_channel_take(takt_channel *channel, takt_request *request);
void takt_channel_reply(takt_channel *channel, takt_client client, Takt__Live__Reply *reply);

void takt_channel_subscribe(takt_channel *channel, takt_client client, uint32_t topics);
/* 0 for none. */
void takt_channel_set_driver(takt_channel *channel, takt_client client);

#endif
