/* Wildcard matching for class, method and actor names. */
#ifndef TAKT_BASE_GLOB_H
#define TAKT_BASE_GLOB_H

#include <stdbool.h>
#include <stddef.h>

/* `*` matches any run of bytes, separators included, and `?` any one byte. Everything else,
 * `[` and `$` among it, stands for itself, which is why this is not fnmatch. */
bool takt_glob_matches(const char *pattern, const char *text, size_t length);

/* Whether terminated `text` matches any of `patterns`. */
bool takt_glob_matches_any(const char *const *patterns, size_t count, const char *text);

#endif
