/* Patterns over a run's turns, all compiled into one automaton.
 *
 *     pattern = event {"then" event [window]} ["not followed by" event [window]]
 *     event   = PATH | [ACTOR "<-"] CLASS ["(" test {"," test} ")"] ["to" ACTOR] ["from" ACTOR]
 *     test    = FIELD ("==" | "!=" | "<" | "<=" | ">" | ">=" | "~") VALUE
 *     window  = "within" (N ["turns"] | DURATION)
 *
 * as in `/user/b <- Take from /user/a not followed by /user/b <- Put within 100`. ACTOR and CLASS
 * are globs, which pattern/names.h matches. Other turns may come between those of a sequence, and a
 * match uses up the turns that made it.
 *
 * Threads: no lock. Memory: a set copies each pattern's text. It knows the three names of an event
 * by their addresses, so each must stay where it is, unchanged, for as long as the set lives. */
#ifndef TAKT_PATTERN_PATTERNS_H
#define TAKT_PATTERN_PATTERNS_H

#include "base/buffer.h"

typedef struct takt_patterns takt_patterns;

/* The start of one turn that handles a message. */
typedef struct takt_pattern_event {
    uint64_t turn;
    uint64_t time_ns;
    const char *receiver; /* paths, or "" */
    const char *sender;
    const char *message; /* its class, as the JVM names it; NULL for a turn that only passes time */
    /* Optional. The message's field as it prints, valid until the next call; NULL if it has none.
     */
    const char *(*field)(void *context, const char *name);
    void *context;
} takt_pattern_event;

typedef struct takt_pattern_match {
    uint32_t pattern;
    uint64_t since; /* the turn of the event before the last, or the one that was not followed */
} takt_pattern_match;

/* NULL when memory runs out. */
takt_patterns *takt_patterns_new(void);
void takt_patterns_free(takt_patterns *patterns);

/* Both may come between any two events. `id` is the caller's. The error for a mistake has three
 * lines: what is wrong, the pattern, and a caret under the place. */
takt_error takt_patterns_add(takt_patterns *patterns, const char *text, uint32_t id);
void takt_patterns_withdraw(takt_patterns *patterns, uint32_t id);

/* Whether any pattern tests a field, and whether any depends on earlier events. */
bool takt_patterns_test_fields(const takt_patterns *patterns);
bool takt_patterns_remember(const takt_patterns *patterns);

typedef struct takt_pattern_matches {
    const takt_pattern_match *items; /* valid until the next call */
    size_t count;
} takt_pattern_matches;

/* Gives the patterns that `event` completes, or whose window it is the first to lie beyond. */
takt_error takt_patterns_feed(takt_patterns *patterns, const takt_pattern_event *event,
                              takt_pattern_matches *out);
/* The run is over: gives those that end in "not followed by" with no window, and still wait. */
takt_error takt_patterns_finish(takt_patterns *patterns, takt_pattern_matches *out);
/* Forgets the events, for another run. */
void takt_patterns_restart(takt_patterns *patterns);

#endif
