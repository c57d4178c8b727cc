/* What masker.c, which knows the rules, and masked_values.c, which knows the text, ask each other.
 */
#ifndef TAKT_IPC_MASKED_FIELDS_H
#define TAKT_IPC_MASKED_FIELDS_H

#include "ipc/masker.h"

/* A message with this field is an event on its way to the library's logger. */
#define TAKT_FIELD_OF_LOG_EVENT "logSource"

bool takt_masker_knows(const takt_masker *masker, takt_bytes label);
bool takt_masker_hides_field(const takt_masker *masker, takt_bytes label, takt_bytes field);
/* For a value that shows no names. Places count from 0. */
bool takt_masker_hides_place(const takt_masker *masker, takt_bytes label, size_t place);

/* Appends an actor's state, or a message's contents, with TAKT_MASKED for each hidden value. */
void takt_mask_values(const takt_masker *masker, const char *text, bool is_state, takt_buffer *out);

#endif
