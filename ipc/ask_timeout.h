/* The failure that says that an ask timed out. Its detail is the library's own sentence. */
#ifndef TAKT_IPC_ASK_TIMEOUT_H
#define TAKT_IPC_ASK_TIMEOUT_H

#include "base/buffer.h"
#include "base/objective_list.h"
#include "ipc/trace.h"

#define TAKT_FAILURE_OF_ASK "ask-timeout"

/* Appends the class of the message that was asked. Returns how long the ask waited, in ns, or 0 if
 * `detail` does not say. */
uint64_t takt_ask_timeout_read(const char *detail, takt_buffer *message_class);

/* The same time, if `note` is of an ask that so breached `objective`; otherwise 0. Any other
 * message with no answer may not have wanted one. */
uint64_t takt_ask_timeout_breach(const takt_note *note, const takt_objective *objective);

#endif
