/* What must hold for any bytes at all; shared by the seeded tests and the fuzzer. */
#ifndef TAKT_TESTS_TRANSFORM_REWRITE_PROPERTY_H
#define TAKT_TESTS_TRANSFORM_REWRITE_PROPERTY_H

#include "transform/rewrite.h"

typedef enum rewrite_verdict {
    REWRITE_REFUSED,
    REWRITE_ACCEPTED,
    /* The rewriter wrote a class that it cannot read itself. */
    REWRITE_BROKE_THE_CLASS,
} rewrite_verdict;

/* Rewrites `bytes` by the broad plan in each mode, and then rewrites the result again. */
rewrite_verdict rewrite_twice(takt_bytes bytes, const takt_hook_set *hooks);

#endif
