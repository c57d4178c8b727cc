/* What a search leaves behind: traces, output and crash logs. Only their owner can read them.
 *
 * Each call appends the path that the file got to `path`, or nothing if there is no such file. */
#ifndef TAKT_SEARCH_KEEPING_H
#define TAKT_SEARCH_KEEPING_H

#include "search/trial.h"

/* Fails unless a trace could be written to `out`, which is not `input`. That may be NULL. */
takt_error takt_check_out(const char *out, const char *input);
takt_error takt_keep_trace(takt_trial *trial, const char *out, takt_buffer *path);

/* Beside `trace`, the path of the trial's kept trace. */
takt_error takt_keep_output(takt_trial *trial, const char *trace, takt_buffer *path);

/* Moves a log from a search's folder to where the JVM would have put it. Any other stays. */
takt_error takt_keep_crash_log(const char *log, takt_buffer *path);

#endif
