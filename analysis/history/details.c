#include "analysis/history/details.h"

#include <string.h>

const char *takt_step_detail(const takt_step *step, takt_detail_kind kind, uint32_t effect) {
    for (uint32_t i = 0; i < step->detail_count; i++)
        if (step->details[i].kind == kind && step->details[i].effect == effect)
            return step->details[i].text;
    return NULL;
}

const char *takt_state_behaviour(const char *state) {
    static const char LABEL[] = "behaviour: ";
    return strncmp(state, LABEL, strlen(LABEL)) == 0 ? state + strlen(LABEL) : "";
}

bool takt_next_field(const char **text, takt_bytes *name, takt_bytes *value) {
    const char *line = strchr(*text, '\n');
    if (!line || !*++line)
        return false;
    size_t length = strcspn(line, "\n");
    bool is_stash = strncmp(line, "stash: ", strlen("stash: ")) == 0;
    const char *separator = is_stash ? ": " : " = ";
    const char *middle = memmem(line, length, separator, strlen(separator));
    const char *rest = middle ? middle + strlen(separator) : line + length;
    *name = (takt_bytes){(const uint8_t *)line, middle ? (size_t)(middle - line) : length};
    *value = (takt_bytes){(const uint8_t *)rest, (size_t)(line + length - rest)};
    *text = line;
    return true;
}

bool takt_find_field(const char *text, const char *name, takt_bytes *value) {
    takt_bytes found;
    while (takt_next_field(&text, &found, value))
        if (found.size == strlen(name) && memcmp(found.data, name, found.size) == 0)
            return true;
    return false;
}
