#include "base/glob.h"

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
