/* Gathers the details of the step that a thread is running: ipc/step.h lists their kinds.
 *
 * Threads: every call is about the calling thread, but for takt_details_want.
 * Memory: what a thread has gathered is freed as it ends. */
#ifndef TAKT_AGENT_OBSERVE_STATE_DETAILS_H
#define TAKT_AGENT_OBSERVE_STATE_DETAILS_H

#include <stdatomic.h>

#include "agent/core/observer.h"
#include "agent/core/part.h"

/* The kinds to gather besides those that the trace stores, with a bit for each. */
void takt_details_want(uint32_t kinds);
bool takt_details_are_wanted(takt_detail_kind kind);
/* Changes when states come to be wanted, so that each is given again though it has not changed. */
uint32_t takt_details_epoch(void);

/* The calling thread, if it is running the program's own code in some step; otherwise NULL. */
takt_thread *takt_details_thread(void);

/* Repairs the encoding of `text`. */
void takt_details_add(takt_detail_kind kind, const char *text);

/* `text` becomes an ARRIVAL of the thread's next effect; or of none, if this is called again first.
 * "" is no arrival. */
void takt_details_arrive(const char *text);

#endif
