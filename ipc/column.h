/* Builds the repeated fields of a block's message in buffers. */
#ifndef TAKT_IPC_COLUMN_H
#define TAKT_IPC_COLUMN_H

#include <string.h>

#include "base/arena.h"
#include "base/buffer.h"

static inline void takt_column_add32(takt_buffer *column, uint32_t value) {
    takt_buffer_append(column, &value, sizeof value);
}

static inline void takt_column_add64(takt_buffer *column, uint64_t value) {
    takt_buffer_append(column, &value, sizeof value);
}

static inline void takt_column_add_pointer(takt_buffer *column, const void *value) {
    takt_buffer_append(column, &value, sizeof value);
}

/* Points a message's repeated field at a column. */
#define TAKT_COLUMN_LEND(message, field, column)                                                   \
    ((message)->field = (void *)(column).data,                                                     \
     (message)->n_##field = (column).size / sizeof(__typeof__(*(message)->field)))

/* Empties the columns and keeps their memory. */
void takt_columns_clear(takt_buffer *columns, size_t count);
bool takt_columns_failed(const takt_buffer *columns, size_t count);
void takt_columns_free(takt_buffer *columns, size_t count);

/* A copy for a string field: valid UTF-8 of at most 64 KiB. Never NULL, though "" if `text` is NULL
 * or memory runs out, which the arena remembers. */
char *takt_column_text(takt_arena *arena, const char *text);

#endif
