#include "ipc/ask_timeout.h"

#include <stdlib.h>
#include <string.h>

#include "base/real_time.h"
#include "base/source_spelling.h"

uint64_t takt_ask_timeout_read(const char *detail, takt_buffer *message_class) {
    static const char WAIT[] = " after [", MESSAGE[] = " ms]. Message of type [";
    char *rest = strstr(detail, WAIT);
    uint64_t waited_ms = rest ? strtoull(rest + strlen(WAIT), &rest, 10) : 0;
    if (!rest || strncmp(rest, MESSAGE, strlen(MESSAGE)) != 0)
        return 0;
    rest += strlen(MESSAGE);
    takt_buffer_append(message_class, rest, strcspn(rest, "]"));
    return waited_ms * TAKT_NS_PER_MS;
}

uint64_t takt_ask_timeout_breach(const takt_note *note, const takt_objective *objective) {
    if (objective->kind != TAKT_REPLY_TIME || strcmp(note->kind, TAKT_FAILURE_OF_ASK) != 0)
        return 0;
    takt_buffer message = {0};
    uint64_t waited_ns = takt_ask_timeout_read(note->detail, &message);
    bool breaches =
        waited_ns >= objective->limit &&
        takt_name_matches(objective->subject, takt_buffer_text(&message), takt_source_class_name);
    takt_buffer_free(&message);
    return breaches ? waited_ns : 0;
}
