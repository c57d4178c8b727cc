/* One step of a schedule, as the scheduler makes it and the trace stores it. */
#ifndef TAKT_IPC_STEP_H
#define TAKT_IPC_STEP_H

#include <stdbool.h>
#include <stdint.h>

#include "ipc/input.h"

/* An owner's id: a hash of its creator's id and an ordinal. 0 means nobody. */
typedef uint64_t takt_id;

/* A class or other name, by its number in one trace's table. 0 means none. */
typedef uint32_t takt_name;

/* The values are stored in traces. */
typedef enum takt_step_kind {
    /* Turns, which are numbered from 1. */
    TAKT_STEP_MESSAGE = 0,
    TAKT_STEP_SYSTEM_MESSAGE = 1,
    TAKT_STEP_TASK = 2,
    TAKT_STEP_TIMER = 3,
    TAKT_STEP_THREAD = 4, /* a stretch of a plain thread */
    TAKT_STEP_RESUME = 5, /* the rest of an actor's, task's or timer's interrupted turn */
    TAKT_STEP_SIGNAL = 6, /* the JVM begins to exit; `ordinal` is the signal's number */
    /* Steps that run none of the program. */
    TAKT_STEP_MOVE = 7,  /* the head of the owner's outbox enters its mailbox */
    TAKT_STEP_EMPTY = 8, /* the owner's mailbox was run and delivered nothing */
    /* Only in a parallel trace. */
    TAKT_STEP_DEAD_LETTER = 9,  /* a turn: a message goes to dead letters */
    TAKT_STEP_INITIALISER = 10, /* no turn, at time 0: the inputs of one class's initialiser */
    /* No turns. A debugger did this to the owner's message that `sender` and `ordinal` name. */
    TAKT_STEP_PROMOTE = 11, /* put it at the head of the mailbox */
    TAKT_STEP_DROP = 12,
    /* No turn, and no owner. A fault begins or heals; both steps have the same `ordinal`. */
    TAKT_STEP_FAULT = 13,
} takt_step_kind;

static inline bool takt_step_is_turn(takt_step_kind kind) {
    return kind <= TAKT_STEP_SIGNAL || kind == TAKT_STEP_DEAD_LETTER;
}

typedef enum takt_ending {
    TAKT_ENDING_DONE = 0,
    TAKT_ENDING_BLOCKED = 1,
    TAKT_ENDING_PAUSED = 2,  /* before an action that would let others see its sends */
    TAKT_ENDING_YIELDED = 3, /* it was polling */
    TAKT_ENDING_NESTED = 4,  /* another turn began on its thread */
    TAKT_ENDING_STALLED = 5, /* it kept the others waiting, and ran on beside them */
    TAKT_ENDING_CUT = 6,     /* the run ended */
} takt_ending;

typedef enum takt_effect_kind {
    TAKT_EFFECT_SEND = 0,
    TAKT_EFFECT_SYSTEM_SEND = 1,
    TAKT_EFFECT_REPLY = 2, /* to an ask; no target */
    TAKT_EFFECT_DEAD_LETTER = 3,
    TAKT_EFFECT_TASK = 4,
    TAKT_EFFECT_TIMER = 5,
    TAKT_EFFECT_THREAD = 6,
    TAKT_EFFECT_ACTOR = 7,
} takt_effect_kind;

/* Something that a turn sent or created. An owner's effects are numbered from 1 over its life. */
typedef struct takt_effect {
    takt_effect_kind kind;
    takt_name name; /* the message's class */
    takt_id target; /* the receiver, or what was created */
} takt_effect;

enum {
    /* How many requests, one made on behalf of another, an answer is matched against. */
    TAKT_DEEPEST_REQUEST = 16
};

typedef enum takt_detail_kind {
    /* The owner's state after the step, if that has changed. Its first line is `behaviour: NAME`.
     * A line `name = value` follows for each field, and `stash: [...]` if anything is stashed. */
    TAKT_DETAIL_STATE = 0,
    /* The message that an effect sent, on one line. A line `name = value` follows for each field.
     */
    TAKT_DETAIL_CONTENTS = 1,
    TAKT_DETAIL_SITE = 2,    /* where an effect was made: pkg.Class.method(File.scala:12) */
    TAKT_DETAIL_PRINTED = 3, /* a line of standard output or error, without its end */
    /* To a field that `watch=` names: `reads pkg.Class.field at SITE`, or `writes ...`. */
    TAKT_DETAIL_ACCESS = 4,
    TAKT_DETAIL_DISPLAY = 5, /* from takt.api.Display: JSON, as a config file's "display" */
    /* A message crosses Artery. Four lines: the real time in nanoseconds, or 0 in a serial run; the
     * sending system's address; the receiver's path, with its address; the message's class. An
     * arrival belongs to the effect that passed the message on, if one did. */
    TAKT_DETAIL_DEPARTURE = 6,
    TAKT_DETAIL_ARRIVAL = 7,
    /* The site at which an actor's or a task's step blocked. Only in a profile or a window. */
    TAKT_DETAIL_WAIT = 8,
} takt_detail_kind;

/* More about a step, for people. A trace has the first four kinds only under the option `state`,
 * and a replay checks none. */
typedef struct takt_detail {
    takt_detail_kind kind;
    uint32_t
        effect; /* CONTENTS, SITE, ARRIVAL: which of the step's, from 0. Readers must check it. */
    const char *text; /* UTF-8 */
} takt_detail;

/* The values are stored in traces, and a reader keeps those that it does not know. */
typedef enum takt_fault_kind {
    TAKT_FAULT_DELAY = 0,
    TAKT_FAULT_LOSS = 1,
    TAKT_FAULT_RESET = 2,
    TAKT_FAULT_SHORT = 3,
    TAKT_FAULT_PARTITION = 4,
    TAKT_FAULT_ONE_WAY = 5,
    TAKT_FAULT_CLOG = 6,
    TAKT_FAULT_PAUSE = 7,
    TAKT_FAULT_SKEW = 8,
    TAKT_FAULT_CRASH = 9,
    TAKT_FAULT_DISK_ERROR = 10,
    TAKT_FAULT_DISK_FULL = 11,
} takt_fault_kind;

typedef struct takt_fault {
    takt_fault_kind kind;
    bool heals; /* or else it begins */
    uint32_t node_count;
    const char *const *nodes; /* those that it strikes, by name; UTF-8 */
} takt_fault;

typedef struct takt_step {
    takt_step_kind kind;
    takt_ending ending;
    /* The scheduler did not choose this turn: it followed the one before on the same thread. */
    bool follows;
    bool stops; /* the actor stopped for good in this turn; older traces never say so */
    /* In a parallel trace: the receiver of the step's last send turned it away, and this thread
     * took it to dead letters. */
    bool bounces;
    bool is_lost;   /* the message of this MOVE never reached its mailbox */
    takt_name name; /* the message's class */
    /* If that is a timer's or an adapter's wrapper, the class of what it held; or else 0. */
    takt_name unwrapped;
    takt_id owner;
    /* What caused the turn: effect number `ordinal` of `sender`. */
    takt_id sender;
    uint64_t ordinal;
    /* How many effects the owner had before this step. 0 where a reader can count them, as it can
     * unless the trace is a window. */
    uint64_t effects_before;
    /* At its start, counted from the run's. Virtual, or in a parallel trace real. */
    uint64_t time_ns;
    uint64_t duration_ns; /* 0 unless the run was parallel, and profiled or a window */
    uint64_t cost;        /* bytecodes; 0 in a run that did not profile */
    /* In a turn that yielded: how many chances to yield it had, the last of which it took. */
    uint64_t polls;
    /* In a parallel step that paused: its accesses to shared state since its last effect or input.
     * With a `site`: how often the step had come there. */
    uint64_t accesses;
    /* In a seeded step that paused at a switch point: how often its owner had come to that site in
     * all, and the site. A detail may give its line, as that of the effect after the last.
     * A parallel step has no site. Its `visits`, unless 0, say at which of the JDK's own accesses
     * it paused, once its others were made: see agent/hooks/jdk/inner_accesses.h. */
    uint64_t visits;
    uint32_t site;
    uint32_t flushed; /* how many messages left the owner's outbox before the turn ended */
    uint32_t effect_count;
    const takt_effect *effects;
    uint32_t input_count;
    uint32_t detail_count;
    const takt_input *inputs;
    const takt_detail *details;
    const takt_fault *fault; /* of a FAULT step, and NULL in any other */
} takt_step;

/* The class that people know the step's message by. */
static inline takt_name takt_step_message(const takt_step *step) {
    return step->unwrapped ? step->unwrapped : step->name;
}

#endif
