/* Gathers the details of the step that a thread is running: ipc/step.h lists their kinds.
 *
 * Threads: every call is about the calling thread, but for takt_details_want.
 * Memory: what a thread has gathered is freed as it ends. */
#ifndef TAKT_AGENT_OBSERVE_STATE_DETAILS_H
#define TAKT_AGENT_OBSERVE_STATE_DETAILS_H

#include <stdatomic.h>

#include "agent/core/part.h"

/* While this is false, _of_effect and _attach may be left out. */
extern atomic_bool takt_detailing;

static inline bool takt_details_are_on(void) {
    return atomic_load_explicit(&takt_detailing, memory_order_relaxed);
}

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

/* The step is having its effect number `index`, from 0. */
void takt_details_of_effect(uint32_t index, takt_effect_kind kind);

/* The step is ending. Returns whether it may have details, even if they are off. */
bool takt_details_of_ending(const takt_step *step);

/* The step has ended. Whoever writes it frees `step->details`. */
void takt_details_attach(takt_step *step);

#endif
