/* The file behind a trace writer: which name it gets, and when it appears.
 *
 * Blocks go to a hidden file beside the target, which is renamed once it holds something. The
 * target is OUT, or NAME.2.takt and so on if OUT is being written, is the replay's input, or
 * belongs to another run of the same command. With no command to tell a second JVM from a second
 * attempt, a trace that is in the way moves to the first free number instead of being lost. Under
 * a default name so does one that holds a failure, is cut or is a window. No file of another kind
 * is ever replaced. Only its owner may read a trace.
 *
 * Threads: no lock. */
#ifndef TAKT_IPC_TRACE_FILE_H
#define TAKT_IPC_TRACE_FILE_H

#include "base/buffer.h"
#include "base/error.h"

typedef struct takt_trace_file takt_trace_file;

/* Fills in `%p`, `%h`, `%t` and `%%`; and makes a pattern that expands to `path`. */
void takt_trace_file_expand(const char *out, takt_buffer *text);
void takt_trace_file_escape(const char *path, takt_buffer *text);

/* Whether the file is called as one for which the user gave no name. */
bool takt_trace_file_has_default_name(const char *path);

/* Publishes the finished trace `from` as `to`, as after _let_replace or else _keep_others, and
 * appends the path that it got. */
takt_error takt_trace_file_move(const char *from, const char *to, bool keeps_others,
                                takt_buffer *path);

/* Expands `out`, and checks that the file could be written. An `out` that is a
 * folder or ends in a slash is a folder. `input` may be NULL. */
takt_error takt_trace_file_new(const char *out, const char *input, takt_trace_file **file);
/* The same, but it saves creating a file just to see that it can. */
takt_error takt_trace_file_new_untried(const char *out, const char *input, takt_trace_file **file);

/* A file that is already open, and is written in place. Takes a copy of `descriptor`. */
takt_error takt_trace_file_on(int descriptor, const char *name, takt_trace_file **file);

/* What a trace in a folder is called, without ".takt". */
void takt_trace_file_name(takt_trace_file *file, const char *main_class);

/* Once the file has its name, appending is not to wait for the disk. If that falls 64 MiB behind,
 * appending fails. */
void takt_trace_file_spool(takt_trace_file *file);

/* For a command that writes the trace itself: one that is in the way is replaced. */
void takt_trace_file_let_replace(takt_trace_file *file);

/* For a later copy of a trace that this run has published: the earlier is replaced. */
void takt_trace_file_renew(takt_trace_file *file);

/* The opposite: the trace takes the first free number, and nothing else is moved or replaced. */
void takt_trace_file_keep_others(takt_trace_file *file);

/* Whether it is /dev/null, a pipe or the like, which is written in place. */
bool takt_trace_file_is_device(const takt_trace_file *file);

/* Adds one whole block. */
takt_error takt_trace_file_append(takt_trace_file *file, const void *data, size_t size);
/* Waits for the disk, as long as it makes progress. */
takt_error takt_trace_file_drain(takt_trace_file *file);

/* After either of those has failed: makes room to append one block of `room` bytes, by giving up
 * the last blocks if it must. False if there is no such room. */
bool takt_trace_file_retreat(takt_trace_file *file, size_t room);

uint64_t takt_trace_file_size(const takt_trace_file *file);

/* Gives what has been appended its name, unless it has one. */
takt_error takt_trace_file_publish(takt_trace_file *file);

/* Releases the name to other runs, or removes a file that was never published. */
takt_error takt_trace_file_close(takt_trace_file *file);

/* For a signal handler that ends a process with one thread: removes the newest trace, unless it has
 * been published. */
void takt_trace_file_abandon(void);

/* NULL until published. */
const char *takt_trace_file_path(const takt_trace_file *file);

void takt_trace_file_free(takt_trace_file *file);

#endif
