#include "ipc/column.h"

#include "base/text.h"

enum {
    LONGEST_TEXT = 64 << 10
};

void takt_columns_clear(takt_buffer *columns, size_t count) {
    for (size_t i = 0; i < count; i++)
        columns[i].size = 0;
}

bool takt_columns_failed(const takt_buffer *columns, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (columns[i].failed)
            return true;
    return false;
}

void takt_columns_free(takt_buffer *columns, size_t count) {
    for (size_t i = 0; i < count; i++)
        takt_buffer_free(&columns[i]);
}

char *takt_column_text(takt_arena *arena, const char *text) {
    static char empty[] = "";
    takt_buffer valid = {0};
    takt_text_append_utf8(&valid, text ? text : "");
    if (valid.size > LONGEST_TEXT) {
        valid.size = LONGEST_TEXT;
        while ((valid.data[valid.size] & 0xc0) == 0x80)
            valid.size--;
    }
    char *copy = valid.size ? takt_arena_text(arena, (char *)valid.data, valid.size) : NULL;
    arena->failed |= valid.failed;
    takt_buffer_free(&valid);
    return copy ? copy : empty;
}
