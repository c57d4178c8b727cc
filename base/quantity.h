/* Numbers as people write them in options: 7, 1.5M, 250ms. */
#ifndef TAKT_BASE_QUANTITY_H
#define TAKT_BASE_QUANTITY_H

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

/* Each is false unless the whole of `text` gives a whole number that fits in 63 bits. */
bool takt_parse_integer(const char *text, uint64_t *out); /* digits alone */
bool takt_parse_count(const char *text, uint64_t *out);   /* may end in k, M or G */
bool takt_parse_duration(const char *text, uint64_t *ns); /* ends in ns, us, ms, s, m, h or d */
bool takt_parse_turns(const char *text, uint64_t *turns); /* a count, then "turns" */
bool takt_parse_size(const char *text, uint64_t *bytes);  /* ends in B, kB, MB, GB, MiB and so on */

/* In the largest unit that loses nothing; the matching parser reads it back. */
void takt_format_count(takt_buffer *text, uint64_t count);
void takt_format_duration(takt_buffer *text, uint64_t ns);
void takt_format_size(takt_buffer *text, uint64_t bytes);

#endif
