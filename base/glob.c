#include "base/glob.h"

#include <string.h>

bool takt_glob_matches(const char *pattern, const char *text, size_t length) {
    const char *after_star = NULL;
    size_t star_end = 0;
    size_t at = 0;
    while (at < length) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = at;
        } else if (*pattern && (*pattern == '?' || *pattern == text[at])) {
            pattern++;
            at++;
        } else if (after_star) {
            pattern = after_star;
            at = ++star_end;
        } else {
            return false;
        }
    }
    while (*pattern == '*')
        pattern++;
    return !*pattern;
}

bool takt_glob_matches_any(const char *const *patterns, size_t count, const char *text) {
    size_t length = strlen(text);
    for (size_t i = 0; i < count; i++) {
        if (takt_glob_matches(patterns[i], text, length))
            return true;
    }
    return false;
}
