/* A client of the live channel. ipc/live.proto has its commands and events.
 *
 * Threads: no lock. Memory: an event, and a step made from it, live until the next _receive. */
#ifndef TAKT_IPC_LIVE_CLIENT_H
#define TAKT_IPC_LIVE_CLIENT_H

#include "base/error.h"
#include "ipc/live.pb-c.h"
#include "ipc/step.h"

typedef struct takt_live_client takt_live_client;

/* Fails at once if nobody listens at `path`. An agent's socket appears only once it listens. */
takt_error takt_live_client_connect(const char *path, takt_live_client **out);
void takt_live_client_free(takt_live_client *client);

/* For poll, once _receive has given no event. */
int takt_live_client_socket(const takt_live_client *client);

/* Numbers the command: its reply has the `id` that this leaves in it. */
takt_error takt_live_client_send(takt_live_client *client, Takt__Live__Command *command);

/* Waits up to `timeout_ms`, or with -1 for ever. `*event` is NULL if none came by then, or a signal
 * came first. It is an error that the agent has gone. Names are kept, and never given as events. */
takt_error takt_live_client_receive(takt_live_client *client, int timeout_ms,
                                    const Takt__Live__Event **event);

/* "" for a number that has none. It lives as long as the client. */
const char *takt_live_client_name(const takt_live_client *client, takt_name name);

/* The step as a trace would give it, but for its inputs, polls and accesses. NULL when memory runs
 * out. */
const takt_step *takt_live_client_step(takt_live_client *client, const Takt__Live__Step *event);

#endif
