/* The answers to the verb DUMP. A window is written to a file that has no name, and goes to its
 * client in pieces, so no client can make the JVM write where it likes.
 *
 * Threads: the one that serves commands. */
#ifndef TAKT_AGENT_OBSERVE_LIVE_DUMPS_H
#define TAKT_AGENT_OBSERVE_LIVE_DUMPS_H

#include "agent/observe/live/channel.h"
#include "base/arena.h"

/* Fills in `data`, which `arena` owns, and `more`. */
takt_error takt_dumps_answer(takt_client client, uint64_t offset, takt_arena *arena,
                             Takt__Live__Reply *reply);

void takt_dumps_forget(takt_client client);

#endif
