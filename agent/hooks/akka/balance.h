/* The check on a version of Akka or Pekko that takt has not been tested with. A hook can find its
 * method and yet be blind, when the compiler has inlined the calls. Then the messages that were
 * sent do not add up to those that were handled, went to dead letters or are still queued. */
#ifndef TAKT_AGENT_HOOKS_AKKA_BALANCE_H
#define TAKT_AGENT_HOOKS_AKKA_BALANCE_H

typedef enum takt_tally {
    TAKT_TALLY_SENT = 0, /* or put back from a stash */
    TAKT_TALLY_HANDLED = 1,
    TAKT_TALLY_DEAD = 2,
    TAKT_TALLY_KINDS
} takt_tally;

/* Snippets that count one message. */
#define TAKT_COUNT_AS(tally) "iconst_" #tally " | invokestatic java/lang/TaktBalance.count(I)V"
#define TAKT_COUNT_SENT TAKT_COUNT_AS(0)
#define TAKT_COUNT_HANDLED TAKT_COUNT_AS(1)
#define TAKT_COUNT_DEAD TAKT_COUNT_AS(2)

#endif
