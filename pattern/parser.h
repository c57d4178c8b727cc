/* Reads the text of one pattern, whose grammar is in pattern/patterns.h.
 *
 * Threads: no lock. Memory: `arena` owns what the stages point to. */
#ifndef TAKT_PATTERN_PARSER_H
#define TAKT_PATTERN_PARSER_H

#include "base/arena.h"
#include "base/error.h"
#include "pattern/field_test.h"

enum {
    TAKT_LONGEST_PATTERN = 4096,
    TAKT_MOST_STAGES = 64,
    TAKT_MOST_FIELD_TESTS = 32,
};

typedef enum takt_role {
    TAKT_ROLE_RECEIVER,
    TAKT_ROLE_SENDER,
    TAKT_ROLE_MESSAGE,
    TAKT_ROLE_COUNT
} takt_role;

/* One event of a pattern, and how it follows the one before. */
typedef struct takt_stage {
    const char *globs[TAKT_ROLE_COUNT]; /* NULL for any */
    const takt_field_test *tests;
    size_t test_count;
    bool is_absent; /* "not followed by" */
    bool window_is_time;
    uint64_t window; /* turns or nanoseconds; 0 for no limit */
} takt_stage;

typedef struct takt_pattern {
    takt_stage stages[TAKT_MOST_STAGES];
    size_t count;
} takt_pattern;

takt_error takt_pattern_parse(const char *text, takt_arena *arena, takt_pattern *out);

#endif
