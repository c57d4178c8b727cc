/* What explore and shrink print: their results, and their progress on a terminal. */
#ifndef TAKT_CLI_SEARCH_REPORT_H
#define TAKT_CLI_SEARCH_REPORT_H

#include "search/explore.h"
#include "search/shrink.h"

void takt_exploration_text(const takt_explore_plan *plan, takt_exploration *result,
                           takt_buffer *text);
void takt_exploration_json(const takt_explore_plan *plan, takt_exploration *result,
                           takt_buffer *text);

void takt_shrinking_text(takt_shrinking *result, takt_buffer *text);
void takt_shrinking_json(takt_shrinking *result, takt_buffer *text);

/* Rewrites one line on standard error, at most ten times a second. */
void takt_show_progress(const char *format, ...) TAKT_PRINTF(1, 2);
void takt_clear_progress(void);

#endif
