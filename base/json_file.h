/* Reads a JSON file as editors and shells save it: UTF-8 or UTF-16, with or without a BOM. */
#ifndef TAKT_BASE_JSON_FILE_H
#define TAKT_BASE_JSON_FILE_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/error.h"

/* Errors name `path`, with the line and column. The caller releases `*out` with json_decref. */
takt_error takt_json_file_read(const char *path, size_t largest_size, json_t **out);

/* The same for bytes in memory; `name` is for errors. */
takt_error takt_json_parse(takt_bytes bytes, const char *name, json_t **out);

/* True for a whole number from 0, also when it is spelled 1e6 or 7.0. */
bool takt_json_count(const json_t *value, uint64_t *out);

#endif
