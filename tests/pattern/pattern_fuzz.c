/* Each line is a pattern that is taken, or refused with a caret. A set that has taken some runs,
 * and matches nothing once they are withdrawn. */
#include <stdlib.h>
#include <string.h>

#include "pattern/parser.h"
#include "pattern/patterns.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *any_field(void *context, const char *name) {
    (void)context;
    return *name == 'n' ? "3" : name;
}

static size_t count_matches(takt_patterns *patterns) {
    static const char *const PATHS[] = {"/user/a", "/user/b", ""};
    static const char *const CLASSES[] = {"p.C$Put$", "Take", NULL, "", "$"};
    takt_pattern_matches matches;
    size_t count = 0;
    for (uint64_t turn = 1; turn <= 45; turn++) {
        takt_pattern_event event = {turn,
                                    turn * 1000000,
                                    PATHS[turn % 3],
                                    PATHS[turn / 3 % 3],
                                    CLASSES[turn % 5],
                                    any_field,
                                    NULL};
        if (takt_patterns_feed(patterns, &event, &matches))
            abort();
        count += matches.count;
    }
    if (takt_patterns_finish(patterns, &matches))
        abort();
    return count + matches.count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    takt_buffer text = {0};
    takt_buffer_append(&text, data, size);
    takt_patterns *patterns = takt_patterns_new();
    char *rest = (char *)takt_buffer_text(&text);
    for (char *line; (line = strsep(&rest, "\n"));) {
        takt_error error = takt_patterns_add(patterns, line, 1);
        if (error && strlen(line) <= TAKT_LONGEST_PATTERN &&
            strchr(takt_error_text(error), 0)[-1] != '^')
            abort();
        takt_error_free(error);
    }
    count_matches(patterns);
    takt_patterns_withdraw(patterns, 1);
    if (count_matches(patterns))
        abort();
    takt_patterns_free(patterns);
    takt_buffer_free(&text);
    return 0;
}
