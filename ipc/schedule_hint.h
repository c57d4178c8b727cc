/* What a search tells one of its runs, and what that run tells the search beside its trace.
 *
 * A *schedule hint* bounds the run, and may list *hint steps*: events, by the keys of event_keys.h,
 * in the order in which an earlier run took them. Steps are taken first come, first served, except
 * that a *held* hint step waits while an earlier one could go. With all held the earlier run is
 * repeated, and with none the order is that of strategy=fifo.
 *
 * The file lasts for one run and never leaves the machine, so it holds the structures as they are.
 * Threads: no lock. Memory: a zeroed hint is empty and ready. */
#ifndef TAKT_IPC_SCHEDULE_HINT_H
#define TAKT_IPC_SCHEDULE_HINT_H

#include "base/buffer.h"
#include "ipc/trace.h"

typedef struct takt_hint_step {
    uint64_t key;
    uint64_t time_ns; /* when it happened, or 0: a deadline up to then may pass while others wait */
    uint32_t is_held;
    uint32_t is_lost; /* a message that never arrives, if it is held */
} takt_hint_step;

/* The run is cut short at whichever comes first. 0 is no bound. */
typedef struct takt_bounds {
    uint64_t turns;
    uint64_t rests; /* times that nothing can run until a deadline */
    uint64_t real_ns;
    bool must_end; /* to reach one of the first two, or to go idle, is to hang */
} takt_bounds;

/* How the note on such a hang begins. */
#define TAKT_ENDLESS_RUN "the run does not end, as others do"
/* That note, or NULL. */
const takt_note *takt_note_on_endless_run(const takt_note *notes, size_t count);

typedef struct takt_schedule_hint_terms {
    takt_bounds bounds;
    /* If not 0, seeds departures from the hint steps, and the strategy that goes on after them. */
    uint64_t variation;
    uint32_t is_guided; /* the hint steps decide, even if there are none */
    /* A turn lets others in wherever it can; but of switch points, only at those of the hint. */
    uint32_t pauses_often;
} takt_schedule_hint_terms;

typedef struct takt_schedule_hint {
    takt_schedule_hint_terms terms;
    takt_buffer steps;
} takt_schedule_hint;

enum {
    TAKT_STEP_DEPARTED = 1 << 0,       /* first-come order would have taken it sooner */
    TAKT_STEP_FOLLOWS_REST = 1 << 1,   /* nothing could run before it, until time had passed */
    TAKT_STEP_HURRIED = 1 << 2,        /* its deadline passed while others were kept waiting */
    TAKT_STEP_RAN_PROGRAM = 1 << 3,    /* it entered a method of the application */
    TAKT_STEP_TOUCHED_SHARED = 1 << 4, /* it printed, or used a lock, atomic, promise or the like */
};

/* A guided run gives one for each step of its trace. */
typedef struct takt_step_remark {
    uint32_t enabler; /* the number, from 1, of the step that made this one possible */
    uint32_t flags;   /* the last two only under strategy=exhaustive */
    /* A timer or wait so near that a late machine would have let it expire before this step: the
     * key of what would then have run, or 0, and its deadline. */
    uint64_t near_key, near_ns;
} takt_step_remark;

static inline size_t takt_schedule_hint_length(const takt_schedule_hint *hint) {
    return hint->steps.size / sizeof(takt_hint_step);
}

static inline takt_hint_step *takt_schedule_hint_at(const takt_schedule_hint *hint, size_t index) {
    return (takt_hint_step *)hint->steps.data + index;
}

takt_error takt_schedule_hint_write(const takt_schedule_hint *hint, const char *path);
takt_error takt_schedule_hint_read(takt_schedule_hint *hint, const char *path);
void takt_schedule_hint_free(takt_schedule_hint *hint);

/* The remarks go in a file of their own, named after the hint's. Reading removes it, and gives
 * none if the run left none. */
takt_error takt_remarks_write(const takt_buffer *remarks, const char *hint_path);
takt_error takt_remarks_take(takt_buffer *remarks, const char *hint_path);

#endif
