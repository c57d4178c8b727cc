/* The tests that a suite's trace marks on its turns. Memory: all is borrowed from the summary. */
#ifndef TAKT_ANALYSIS_COMMON_TESTS_H
#define TAKT_ANALYSIS_COMMON_TESTS_H

#include "ipc/trace_reader.h"

typedef struct takt_test {
    const char *name;
    /* Tests that follow one another may share the turn between them. */
    uint64_t first_turn, last_turn;
    bool has_failed;
    size_t next_note; /* where to go on looking */
} takt_test;

/* Moves `test`, zeroed at first, on to the next. False after the last. */
bool takt_test_next(const takt_trace_summary *run, takt_test *test);

/* For turns that never go down: moves `test`, zeroed at first, on to the last one that has begun by
 * `turn`. Returns its name, or "" if it has also ended or there is none. */
const char *takt_test_at(const takt_trace_summary *run, uint64_t turn, takt_test *test);

#endif
