/* Where a command's result goes: standard output, or the file of `-o`, which only its owner may
 * read. That replaces nothing but an earlier result of its kind, and only once it is whole. One
 * may be open at a time. */
#ifndef TAKT_CLI_DESTINATION_H
#define TAKT_CLI_DESTINATION_H

#include "analysis/common/output.h"
#include "cli/command.h"

#define TAKT_OUT_FLAG                                                                              \
    { "out", "OUT", "write to this file, not to standard output" }

typedef struct takt_destination {
    takt_output output;
    const char *name;
    bool is_profile_page;  /* set it, and _close says what the page holds */
    takt_buffer target;    /* with links followed */
    takt_buffer temporary; /* empty when the output is written in place */
} takt_destination;

/* Whether or not it succeeds, end with takt_destination_close. */
takt_error takt_destination_open(takt_destination *destination, const takt_arguments *arguments);

/* Keeps the result unless there is an `error`, which it passes on. Accepts a zeroed destination. */
takt_error takt_destination_close(takt_destination *destination, takt_error error);

/* A signal that ends takt is first to remove an unfinished trace, and `path` unless that is NULL.
 * `path` is borrowed until the next call. */
void takt_remove_on_signals(const char *path);

#endif
