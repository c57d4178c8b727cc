#include "pattern/names.h"

#include <string.h>

#include "base/buffer.h"
#include "base/glob.h"

static bool matches_a_tail(const char *glob, const char *text, size_t length,
                           const char *separators) {
    for (size_t at = 0; at == 0 || at < length; at++) {
        bool starts_a_part = at == 0 || strchr(separators, text[at - 1]);
        if (starts_a_part && takt_glob_matches(glob, text + at, length - at))
            return true;
    }
    return false;
}

bool takt_glob_names_actor(const char *glob, const char *path) {
    return matches_a_tail(glob, path, strlen(path), *glob == '/' ? "" : "/");
}

bool takt_glob_names_class(const char *glob, const char *class_name) {
    size_t length = strlen(class_name);
    if (matches_a_tail(glob, class_name, length, ".$"))
        return true;
    takt_buffer dotted = {0};
    takt_buffer_append(&dotted, class_name, length - (length && class_name[length - 1] == '$'));
    for (size_t i = 0; i < dotted.size; i++)
        if (dotted.data[i] == '$')
            dotted.data[i] = '.';
    const char *text = takt_buffer_text(&dotted);
    bool matches = matches_a_tail(glob, text, strlen(text), ".");
    takt_buffer_free(&dotted);
    return matches;
}
