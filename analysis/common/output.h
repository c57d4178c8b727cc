/* Where a report goes. Writers append to `text`; those that may write a lot drain it as they go.
 *
 * Threads: no lock. Memory: the owner frees `text`. */
#ifndef TAKT_ANALYSIS_COMMON_OUTPUT_H
#define TAKT_ANALYSIS_COMMON_OUTPUT_H

#include <stdio.h>

#include "base/buffer.h"

typedef struct takt_output {
    takt_buffer text;
    FILE *file; /* NULL keeps everything in `text` */
    int cause;  /* errno of the first failed write */
} takt_output;

/* Writes the text once there is enough of it. False when writing has failed. */
bool takt_output_drain(takt_output *output);

/* Writes the rest. `name` is for the error. */
takt_error takt_output_flush(takt_output *output, const char *name);

/* Digits in groups, for people: 9,120,334. */
typedef struct takt_digits {
    char text[32];
} takt_digits;
takt_digits takt_grouped(uint64_t number);
/* Three digits and a unit: 12.5 ms, 340 kB. */
takt_digits takt_rounded_time(uint64_t ns);
takt_digits takt_rounded_size(uint64_t bytes);

/* "" for 1, else "s". */
const char *takt_plural(uint64_t count);

/* `part` as a percentage of `whole`; 0 if that is 0. */
double takt_percent(double part, uint64_t whole);

/* `"key": "value"` after `before`. */
void takt_json_member(takt_buffer *text, const char *before, const char *key, const char *value);

/* A JSON list with a string for each line that is not empty. */
void takt_json_lines(takt_buffer *text, const char *lines);

const char *takt_json_truth(bool value);

#endif
