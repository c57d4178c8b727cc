/* The order of a parallel run: what a recording notes, and a replay of it enforces.
 *
 * Both count the same *points* in a turn: an effect, an input such as a clock reading, or an access
 * to shared state. Shared state is spread over *stripes*, and an access is a *section* on its
 * stripe. A recording ends a step at a point whenever another thread has touched the stripe since
 * the step began, so running the steps one by one, in the order of their beginnings, repeats
 * every access. All of java.util.concurrent's blocking classes share one stripe, and a thread
 * lets go of any while it is parked or runs a callback; a replay therefore never really waits.
 *
 * What varies from run to run and decides nothing is left out: mailboxes and dispatchers, class
 * loading, and a class initialiser until its first effect, since whoever comes first runs it.
 *
 * Threads: every call is about the calling thread. */
#ifndef TAKT_AGENT_CONTROL_ORDER_ORDER_H
#define TAKT_AGENT_CONTROL_ORDER_ORDER_H

#include "agent/core/part.h"

enum {
    TAKT_STRIPES = 4096,
    /* Unsafe, VarHandle and field updaters do not say which field they reach, so they share this
     * one, with every field that the program has prepared to reach in that way. */
    TAKT_LOW_LEVEL_STRIPE = 4,
};

typedef enum takt_clock_kind {
    TAKT_CLOCK_MONOTONIC,
    TAKT_CLOCK_WALL,
    TAKT_CLOCK_KINDS
} takt_clock_kind;

static inline takt_input_kind takt_clock_input(takt_clock_kind clock) {
    return clock == TAKT_CLOCK_WALL ? TAKT_INPUT_WALL_CLOCK : TAKT_INPUT_CLOCK;
}

typedef enum takt_order_wait_kind {
    TAKT_ORDER_YIELD, /* it only lets others go first */
    TAKT_ORDER_PARK,
    TAKT_ORDER_SLEEP,
    TAKT_ORDER_NOTIFY,
} takt_order_wait_kind;

typedef struct takt_order_wait {
    takt_order_wait_kind kind;
    jobject monitor; /* for NOTIFY */
    bool is_timed;
    bool is_absolute; /* `amount` counts from 1970 */
    int64_t amount;
    uint64_t unit_ns;
} takt_order_wait;

/* The recorder, or the replay. But for the first and the last three, these are called only on a
 * thread that is in a turn. */
typedef struct takt_order_backend {
    bool (*is_in_turn)(const takt_thread *thread);
    void (*begin_section)(takt_thread *thread, uint32_t stripe, bool is_write);
    void (*end_section)(takt_thread *thread);
    void (*locked)(takt_thread *thread, jobject monitor, uint32_t stripe);
    /* Each returns what the program is to see. */
    int64_t (*input)(takt_thread *thread, takt_input_kind kind, int64_t real);
    int64_t (*clock)(takt_clock_kind clock, int64_t real); /* if NULL, a clock is any input */
    takt_name (*name_input)(takt_thread *thread, takt_name real);
    void (*printed)(takt_thread *thread, uint64_t hash);
    /* The thread is about to wait. Returns whether it really must, in which case `unblock` follows.
     */
    bool (*block)(takt_thread *thread, takt_order_wait wait);
    void (*unblock)(takt_thread *thread);
    /* The thread is about to wait for something that is no part of the order. */
    void (*rest)(takt_thread *thread);
    /* Input number `index` of an initialiser. */
    int64_t (*initialiser_input)(takt_id initialiser, uint64_t index, takt_input_kind kind,
                                 int64_t real);
    /* From now on, `stripe` is part of TAKT_LOW_LEVEL_STRIPE. */
    void (*merge_low_level)(uint32_t stripe);
    /* The JVM is about to halt. */
    void (*halting)(takt_thread *thread);
} takt_order_backend;

extern const takt_order_backend *takt_order;

void takt_order_load(takt_setup *setup, const takt_order_backend *backend);
void *takt_order_bind(const takt_native_binding *binding);

/* The calling thread, if what it does now is part of the order; otherwise NULL. */
takt_thread *takt_order_thread(void);
/* The same for a thread that is about to have an effect, which brings an initialiser in. */
takt_thread *takt_order_thread_for_effect(void);

/* What the thread is inside, as TaktPoints keeps it. */
bool takt_order_is_in_section(const takt_thread *thread);
bool takt_order_is_in_machinery(const takt_thread *thread);

/* What the program is to see of an input. */
int64_t takt_order_input(takt_input_kind kind, int64_t real);
int64_t takt_order_clock(takt_clock_kind clock, int64_t real);

/* The owners that have no creator. */
takt_id takt_dead_letter_id(takt_id sender, uint64_t ordinal);
takt_id takt_exit_id(int signal);
takt_id takt_machine_id(void); /* its one input is the number of processors */

#endif
