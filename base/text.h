/* Makes users' text safe for where it is going. The text may be UTF-8, Java's modified UTF-8 or
 * neither; what comes out is always UTF-8, with U+FFFD for each byte that made no sense. */
#ifndef TAKT_BASE_TEXT_H
#define TAKT_BASE_TEXT_H

#include <stdint.h>

#include "base/buffer.h"

void takt_text_append_point(takt_buffer *out, uint32_t code_point);

/* Only repairs the encoding. Java's two-byte NUL becomes U+FFFD. */
void takt_text_append_utf8(takt_buffer *out, const char *text);

/* Control characters, line ends among them, and marks that reorder text become escapes. */
void takt_text_append_terminal(takt_buffer *out, const char *text);

/* White space and control characters become `_`. */
void takt_text_append_word(takt_buffer *out, const char *text);

/* A quoted JSON string. `<`, `>` and `&` are escaped, so it may stand inside an HTML script. */
void takt_text_append_json(takt_buffer *out, const char *text);

/* One word of a POSIX shell command, quoted if it has to be. Keeps every byte. */
void takt_text_append_shell(takt_buffer *out, const char *text);

/* How many code points valid UTF-8 holds. */
size_t takt_text_width(const char *text);

#endif
