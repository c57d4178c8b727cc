/* The small pieces of JSON that every part of a frame writes; see frame_parts.h. */
#include <string.h>

#include "base/source_spelling.h"
#include "base/text.h"
#include "debugger/web/frame_parts.h"

enum {
    LONGEST_STRING = 2000
};

void takt_write_comma(takt_buffer *out) {
    if (out->size && out->data[out->size - 1] != '[')
        takt_buffer_append_text(out, ",");
}

void takt_write_string(takt_buffer *out, const char *before, const char *text) {
    takt_buffer cut = {0};
    takt_buffer_append_text(out, before);
    if (strnlen(text, LONGEST_STRING + 1) > LONGEST_STRING)
        takt_buffer_printf(&cut, "%.*s...", LONGEST_STRING, text);
    takt_text_append_json(out, cut.size ? takt_buffer_text(&cut) : text);
    takt_buffer_free(&cut);
}

void takt_write_class(takt_buffer *out, const char *before, const char *name) {
    takt_buffer spelled = {0};
    takt_source_class_name(&spelled, name);
    takt_write_string(out, before, takt_buffer_text(&spelled));
    takt_buffer_free(&spelled);
}

void takt_write_message(takt_buffer *out, const char *before, const char *name,
                        const char *contents) {
    if (*contents)
        takt_write_string(out, before, contents);
    else
        takt_write_class(out, before, name);
}

void takt_write_mark(takt_draft *draft, uint32_t mark) {
    const takt_mark *found = takt_session_mark_at(draft->cast->session, mark);
    if (found)
        takt_buffer_printf(draft->out, ",\"mark\":\"#%06x\"", found->rgb);
}
